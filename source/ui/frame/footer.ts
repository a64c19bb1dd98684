import {lineWidth, truncate} from '../../render/layout.js';
import {line, span, styles, type Line} from '../../render/text.js';
import {hintsFor, type Action} from '../keys.js';
import type {ReaderView} from '../reader/reader.js';
import type {State} from '../state.js';

// When they do not all fit, these are kept first.
const mostNeeded: Action[] = ['back', 'accept', 'help', 'read', 'nextView', 'mark', 'dismiss', 'expand', 'fold', 'nextMatch', 'search', 'edit'];

export function footerLine(state: State, selected?: ReaderView['selected']): Line {
	const width = state.size.columns - 2;
	if (state.message) {
		const {text, isError} = state.message;
		return truncate(line(span(`${isError ? '✗' : '✓'} ${text}`, isError ? styles.bad : styles.good)), width);
	}

	const hints = hintsFor(state, selected).map(({action, key, word}) => ({action, line: line(span(key, styles.key), span(` ${word}`, styles.faint))}));
	const need = ({action}: {action: Action}) => mostNeeded.includes(action) ? mostNeeded.indexOf(action) : mostNeeded.length;
	const gap = width < 100 ? '  ' : '   ';
	let room = width + gap.length;
	const kept = new Set(hints.toSorted((a, b) => need(a) - need(b)).filter(hint => {
		room -= lineWidth(hint.line) + gap.length;
		return room >= 0;
	}));
	return hints.filter(hint => kept.has(hint)).flatMap((hint, index) => line(index > 0 && gap, hint.line));
}
