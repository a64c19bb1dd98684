import {formatCount} from '../../basics/wording.js';
import type {Difference} from '../../memory/difference.js';
import {indent, truncate, wrap} from '../text/layout.js';
import {
	highlight, line, span, styles, type Line, type Style,
} from '../text/line.js';
import type {PageOptions, PageRow} from './page.js';

const signStyles: Record<string, Style> = {'+': styles.good, '-': styles.bad};

// A longer line is cut, as it is better read in an editor.
const columnLimit = 2000;

/** The counts of added and removed lines, as in `+3 -1`. */
export function totals({added, removed}: Difference): Line {
	return line(
		added.length > 0 && span(`+${added.length}`, styles.good),
		removed.length > 0 && span(`${added.length > 0 ? ' ' : ''}-${removed.length}`, styles.bad),
	);
}

/** The rows of a diff: at most `limit` of its lines, and then a count of the rest. */
export function differenceRows({hunks}: Difference, {width, highlighter}: PageOptions, limit = Number.POSITIVE_INFINITY): PageRow[] {
	const all = hunks.flatMap(({lines}, index) => index === 0 ? lines : [' ⋮', ...lines]);
	const shown = all.length > limit + 1 ? all.slice(0, limit) : all;
	const lines = shown.flatMap(text => {
		const style = signStyles[text[0]!] ?? styles.faint;
		const content = highlight(truncate(line(span(text.slice(1), style)), columnLimit), highlighter);
		return indent(wrap(content, width - 4), line(span(`  ${text[0]} `, style)));
	});
	const rest = shown.length < all.length ? [line(span(`    ⋮ ${formatCount(all.length - shown.length)} more lines`, styles.faint))] : [];
	return [...lines, ...rest].map(row => ({line: row}));
}
