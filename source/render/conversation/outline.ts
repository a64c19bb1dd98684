// A transcript's prompts, one to a line, to jump by.
import type {OutlineRow} from '../../transcript/outline.js';
import {formatTime} from '../text/format.js';
import {line, span, styles, type Line} from '../text/line.js';

/** `target` is the prompt's key. A search begins at `textStart`, after the number and the time. */
export type OutlineLine = {line: Line; target?: {key: number}; sourceLine?: number; textStart?: number};

/** The date is a heading wherever it changes, which leaves the width to the prompts. */
export function outlineLines(prompts: OutlineRow[]): OutlineLine[] {
	const digits = String(prompts.length).length;
	let lastDate: string | undefined;
	return prompts.flatMap(({key, number = '', text, from, timestamp, isRewound}, index) => {
		const [date = lastDate, clock = ''] = timestamp === undefined ? [] : formatTime(timestamp).split(' ');
		const heading = date === lastDate ? [] : [{line: [span(date!, styles.strong)]}];
		lastDate = date;
		const margin = `${String(number).padStart(digits)}  ${clock.padEnd(5)}  `;
		const row = line(
			span(margin, styles.faint),
			isRewound && span('rewound: ', styles.warning),
			from !== undefined && span(`From ${from}: `, styles.strong),
			span(text, isRewound ? styles.faint : undefined),
		);
		return [...heading, {line: row, target: {key}, sourceLine: index + 1, textStart: margin.length}];
	});
}
