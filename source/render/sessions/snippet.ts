import type {Snippet} from '../../search/snippet.js';
import {lineWidth, sliceLine, textWidth, truncate} from '../text/layout.js';
import {span, styles, type Line} from '../text/line.js';

const losses = {compacted: 'compacted away', rewound: 'rewound'};

/** A snippet as one line. If resuming will not bring the message back, the line begins with the reason. */
export function snippetLine(snippet: Snippet, width: number): Line {
	const loss = snippet.lost ? [span(`${losses[snippet.lost]}: `, styles.warning)] : [];
	return truncate([...loss, ...textLine(snippet, Math.max(1, width - lineWidth(loss)))], width);
}

/** Drops words from the front until the first match is well inside the width. */
function textLine({text, ranges}: Snippet, width: number): Line {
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
