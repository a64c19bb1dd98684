import {formatCount, plural} from '../../basics/wording.js';
import type {SearchResults} from '../../search/find.js';
import {textWidth} from '../text/layout.js';

/** The count of results. Where none is exact, it says what was found instead, as far as that fits in `width`: `4 near matches for “webhook”`. */
export function matchesText({total, isTotalKnown, near}: Omit<SearchResults<unknown>, 'results'>, width = Number.POSITIVE_INFINITY): string {
	const count = (number: number, what: string) => isTotalKnown ? plural(number, what, `${what}es`) : `${formatCount(number)}+ ${what}es`;
	if (!near) {
		return total === 0 ? 'no matches' : count(total, 'match');
	}

	if (total > near.count) {
		return `${formatCount(total - near.count)} exact, ${count(near.count, 'near match')}`;
	}

	const counted = count(near.count, 'near match');
	const spellings = near.spellings.slice(0, 2).map(spelling => `“${spelling}”`);
	const longerTexts = spellings.map((_, index) => `${counted} for ${spellings.slice(0, index + 1).join(', ')}`);
	return longerTexts.findLast(text => textWidth(text) <= width) ?? counted;
}
