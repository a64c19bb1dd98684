import type {Snippet} from '../../search/snippet.js';
import {lineWidth, sliceLine, textWidth, truncate} from '../text/layout.js';
import {span, styles, type Line} from '../text/line.js';

const maxNoteShare = 0.6;

const losses = {compacted: 'said before a compaction', rewound: 'in a rewound turn'};

/** A snippet as one line. It begins with any other word that matched, and with the reason if resuming will not bring the message back. */
export function snippetLine(snippet: Snippet, width: number): Line {
	const synonyms = synonymsText(snippet);
	const notes = [synonyms && span(synonyms, {...styles.faint, italic: true}), snippet.lost && span(losses[snippet.lost], styles.warning)];
	const lead = notes.flatMap(note => note ? [note, span(' · ', styles.faint)] : []);
	// Where both notes do not fit, the second is left out, since its first few letters would say nothing.
	const shortLead = lineWidth(lead) > width * maxNoteShare ? [...truncate(lead.slice(0, 1), Math.floor(width * maxNoteShare)), ...lead.slice(-1)] : lead;
	return truncate([...shortLead, ...textLine(snippet, Math.max(1, width - lineWidth(shortLead)))], width);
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
