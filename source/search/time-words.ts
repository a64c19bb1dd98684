// Reads a time in words out of a query, as in "the flaky test last week". People misremember, so it lifts the sessions that fit and filters none.
import {day} from '../basics/time.js';

export type Period = {start: number; end: number};

const months = ['january', 'february', 'march', 'april', 'may', 'june', 'july', 'august', 'september', 'october', 'november', 'december'];
const weekdays = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const numbers = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const vagueNumbers: Partial<Record<string, number>> = {a: 1, couple: 2, few: 3, several: 4};
const unitLengths: Record<string, number> = {day, week: 7 * day, month: 30 * day, year: 365 * day};

const preposition = '(?:(?:back|in|on|from|during|around|about|earlier|early|late|mid|over|(?:at )?(?:the )?(?:start|beginning|middle|end) of) ){0,3}';

type Rule = [pattern: string, getPeriod: (groups: string[], today: Date) => Period];

const rules: Rule[] = [
	['yesterday(?: morning| afternoon| evening)?|last night', (_, today) => daysFrom(today, -1, 1)],
	['today|tonight|this (?:morning|afternoon|evening)', (_, today) => daysFrom(today, 0, 1)],
	['recently|the other day', (_, today) => daysFrom(today, -7, 8)],
	['(?:last|the) weekend', (_, today) => daysFrom(today, -(today.getDay() || 7) - 1, 2)],
	['(this|last) week', ([which], today) => daysFrom(today, -((today.getDay() + 6) % 7) - (which === 'last' ? 7 : 0), 7)],
	['(this|last) month', ([which], today) => monthsFrom(today.getFullYear(), today.getMonth() - Number(which === 'last'), 1)],
	['(this|last) year', ([which], today) => monthsFrom(today.getFullYear() - Number(which === 'last'), 0, 12)],
	[String.raw`(?:a )?(\d{1,3}|a|couple|few|several|${numbers.join('|')})(?: of)? (day|week|month|year)s? (?:ago|back)`, getPeriodAgo],
	[`(?:last )?(${weekdays.join('|')})`, ([name], today) => daysFrom(today, -(((today.getDay() - weekdays.indexOf(name!) + 6) % 7) + 1), 1)],
	// Alone, `may` and `march` are more likely verbs.
	[String.raw`(?:last )?(?!(?<!\b(?:in|from|during|around|early|late|last|mid|of) )(?:may|march) )(${months.join('|')})(?: (20\d\d))?`, getNamedMonth],
];

// Compiling every rule takes a millisecond or two, which most queries need not pay.
const anyTimeWord = /day|night|morning|afternoon|evening|recently|week|month|year|uary|march|april|may|ju[nl]|august|mber|october/;

/** The first time that the words name, and which of the words name it. */
export function findTimeWords(words: string[], now: number): {period: Period; first: number; count: number} | undefined {
	const text = `${words.join(' ')} `;
	for (const [pattern, getPeriod] of anyTimeWord.test(text) ? rules : []) {
		const match = new RegExp(`(?<=^| )${preposition}(?:${pattern}) `).exec(text);
		if (match) {
			const countWords = (part: string) => part.split(' ').length - 1;
			return {period: getPeriod(match.slice(1), new Date(now)), first: countWords(text.slice(0, match.index)), count: countWords(match[0])};
		}
	}

	return undefined;
}

/** 1 for a time within the period. Outside, it halves with each half of the period's length. */
export function fitToPeriod(time: number, {start, end}: Period): number {
	const distance = Math.max(0, start - time, time - end);
	return 0.5 ** (2 * distance / (end - start));
}

function daysFrom(today: Date, offset: number, count: number): Period {
	const midnight = (days: number) => new Date(today.getFullYear(), today.getMonth(), today.getDate() + days).getTime();
	return {start: midnight(offset), end: midnight(offset + count)};
}

function monthsFrom(year: number, month: number, count: number): Period {
	return {start: new Date(year, month).getTime(), end: new Date(year, month + count).getTime()};
}

/** "Two weeks ago" is from one and a half to two and a half weeks ago. "A few weeks ago" is three times as wide. */
function getPeriodAgo([amount = '', unit]: string[], today: Date): Period {
	const count = vagueNumbers[amount] ?? (numbers.indexOf(amount) + 1 || Number(amount));
	const length = unitLengths[unit!]!;
	const middle = today.getTime() - (count * length);
	const margin = length * ((vagueNumbers[amount] ?? 0) > 1 ? 1.5 : 0.5);
	return {start: middle - margin, end: middle + margin};
}

/** Without a year, the latest such month that has begun. */
function getNamedMonth([name, year]: string[], today: Date): Period {
	const month = months.indexOf(name!);
	return monthsFrom(year === undefined ? today.getFullYear() - Number(month > today.getMonth()) : Number(year), month, 1);
}
