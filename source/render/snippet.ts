import type {Snippet} from '../search/snippet.js';
import {lineWidth, sliceLine, textWidth, truncate} from './layout.js';
import {span, styles, type Line} from './text.js';

/** Drops words from the front until the first match is well inside the width. */
export function snippetLine({text, ranges}: Snippet, width: number): Line {
	const cuts = [0, ...ranges.flat(), text.length];
	const marked = cuts.slice(1).map((end, index) => span(text.slice(cuts[index], end), index % 2 === 1 ? styles.match : styles.faint));
	let lead = marked[0]!.text;
	const allowed = Math.max(width - lineWidth(marked.slice(1)), Math.min(width / 3, width - textWidth(marked[1]?.text ?? '') - 1));
	if (ranges.length === 0 || textWidth(lead) <= allowed) {
		return truncate(marked, width);
	}

	while (lead !== '' && textWidth(lead) + 1 > allowed) {
		lead = lead.replace(/^(?:[^ ]{0,16} |.)/u, '');
	}

	return truncate([span('…', styles.faint), ...sliceLine(marked, marked[0]!.text.length - lead.length, Number.POSITIVE_INFINITY)], width);
}
