import type {Snippet} from '../../search/snippet.js';
import {lineWidth, sliceLine, textWidth, truncate} from '../text/layout.js';
import {dotted, line, span, styles, type Line} from '../text/line.js';

const maxNoteShare = 0.6;
const separatorWidth = 3;

// Each reason in full, and in one word for a narrow row.
const losses = {compacted: ['said before a compaction', 'compacted'], rewound: ['in a rewound turn', 'rewound']};

/** A snippet as one line. It begins with any other word that matched, and with the reason if resuming will not bring the message back. */
export function snippetLine(snippet: Snippet, width: number): Line {
	const room = Math.floor(width * maxNoteShare);
	const synonyms = truncate(line(span(synonymsText(snippet) ?? '', {...styles.faint, italic: true})), room);
	// A reason is shown whole or not at all, since its first few letters would say nothing.
	const withReasons = (snippet.lost ? losses[snippet.lost] : []).map(reason => dotted(synonyms, span(reason, styles.warning)));
	const notes = withReasons.find(text => lineWidth(text) + separatorWidth <= room) ?? synonyms;
	const notesWidth = lineWidth(notes) === 0 ? 0 : lineWidth(notes) + separatorWidth;
	return truncate(dotted(notes, textLine(snippet, Math.max(1, width - notesWidth))), width);
}

/** As in `“latency” for “slow”`. */
export function synonymsText({synonyms = []}: Pick<Snippet, 'synonyms'> = {}): string | undefined {
	const pairs = [...new Set(synonyms.map(({found}) => found))].map(word =>
		`“${word}” for “${synonyms.filter(({found}) => found === word).map(({typed}) => typed).join(' ')}”`);
	return pairs.length > 0 ? pairs.join(', ') : undefined;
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
