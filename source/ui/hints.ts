// Which key hints fit in the footer, and where each one is.
import {textWidth} from '../render/text/layout.js';
import type {Binding, Screen} from './app.js';

export type Hint = {binding: Binding<any>; key: string; text: string};

// When the hints do not all fit, the first group stays, then the second. Within a group they give way from the right.
const priorities = [['accept', 'menu', 'help', 'back'], ['nextNeed', 'dismiss', 'hide', 'undo', 'nextView']];
const last = ['help', 'back'];

/** The hints that fit, from left to right. `start` and `end` are columns of the terminal. */
export function layOutHints({app}: Screen, hints: Hint[]): Array<Hint & {start: number; end: number}> {
	const {width} = app.state.size;
	const gap = width < 100 ? 2 : 3;
	const measure = ({key, text}: Hint) => textWidth(`${key} ${text}`);
	const priority = ({binding}: Hint) => priorities.toReversed().findIndex(actions => actions.includes(binding.action));
	let room = width - 2 + gap;
	const kept = new Set(hints.toSorted((a, b) => priority(b) - priority(a)).filter(hint => {
		room -= measure(hint) + gap;
		return room >= 0;
	}));

	let start = 1;
	return hints
		.filter(hint => kept.has(hint))
		.sort((a, b) => last.indexOf(a.binding.action) - last.indexOf(b.binding.action))
		.map(hint => {
			const placed = {...hint, start, end: start + measure(hint)};
			start = placed.end + gap;
			return placed;
		});
}
