import {truncate, wrapText} from '../../render/layout.js';
import {line, span, styles, type Line} from '../../render/text.js';
import {visiblePart} from '../field.js';
import {scrolledTo, type State} from '../state.js';

// The header and a row of the list stay in sight above it, and the border and the footer take three.
const linesAround = 7;

/** What is inside the border. `column` is the cursor's, on the last line. */
export function dialogPart({dialog, size}: State): {lines: Line[]; column?: number} | undefined {
	if (!dialog) {
		return undefined;
	}

	const width = size.columns - 6;
	const room = Math.max(2, size.rows - linesAround);
	const title = truncate(line(span(dialog.title, styles.strong)), width);
	const text = (answerLines: number) => wrapText(dialog.text, width).slice(0, Math.max(0, room - 1 - answerLines));
	if (dialog.kind === 'input') {
		const part = visiblePart(dialog.field, width - 2);
		return {lines: [title, ...text(1), line(span('❯ ', styles.selected), part.text)], column: part.column + 2};
	}

	const visible = Math.min(dialog.options.length, Math.max(1, room - 3));
	const options = dialog.options.map((option, index) => truncate(index === dialog.index ? line(span(`❯ ${option}`, styles.selected)) : line('  ', option), width));
	const top = scrolledTo(dialog.index, 0, options.length, visible);
	return {lines: [title, ...text(visible), ...options.slice(top, top + visible)]};
}
