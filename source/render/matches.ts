import type {Findings} from '../search/find.js';
import {formatCount, plural} from './format.js';

/** How many there are, and whether typos were let in: `4 near matches: “webhook”`. */
export function matchesText({total, isTotalKnown, near}: Omit<Findings<unknown>, 'results'>): string {
	const count = (number: number, what: string) => isTotalKnown ? plural(number, what, `${what}es`) : `${formatCount(number)}+ ${what}es`;
	if (!near) {
		return total === 0 ? 'no matches' : count(total, 'match');
	}

	const spellings = near.spellings.slice(0, 2).map(spelling => `“${spelling}”`).join(', ');
	return `${total > near.count ? `${total - near.count} exact, ` : ''}${count(near.count, 'near match')}${spellings === '' ? '' : ` for ${spellings}`}`;
}
