// Each finder reports where secrets are, and this file masks them all in one pass.
import {isPlaceholder} from './values.js';

export const mask = '[redacted]';

/** A secret's place in a text. It never spans lines, so a masked diff keeps its line numbers. */
export type SecretRange = [start: number, end: number];

type SecretPattern = {pattern: RegExp; isSecret: (value: string) => boolean};

// The patterns read only so much of a value, to stay quick. A mask is extended over whatever is left of it.
const restOfWord = /[\w+/=-]*/y;
const shortestCutValue = 200;

/** Describes a secret as the group named `secret` in a regular expression. `isSecret` has the last word on what that matched. */
export function secretPattern({source, flags}: RegExp, isSecret = (value: string) => !isPlaceholder(value)): SecretPattern {
	return {pattern: new RegExp(source, `dg${flags}`), isSecret};
}

export function findByPatterns(text: string, patterns: SecretPattern[]): SecretRange[] {
	const ranges: SecretRange[] = [];
	for (const {pattern, isSecret} of patterns) {
		for (const {groups, indices} of findMatches(text, pattern)) {
			if (groups?.secret !== undefined && isSecret(groups.secret)) {
				ranges.push(indices!.groups!.secret!);
			}
		}
	}

	return ranges;
}

/** Like `matchAll`, which copies the regular expression at every call. That is slow over the thousands of short texts in a transcript. */
export function findMatches(text: string, pattern: RegExp): RegExpExecArray[] {
	const matches: RegExpExecArray[] = [];
	pattern.lastIndex = 0;
	for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
		matches.push(match);
	}

	return matches;
}

/** Ranges that overlap become one mask. */
export function maskRanges(text: string, ranges: SecretRange[]): string {
	let masked = '';
	let position = 0;
	for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
		if (masked === '' || start > position) {
			masked += text.slice(position, start) + mask;
		}

		if (end > position) {
			restOfWord.lastIndex = end;
			position = end - start < shortestCutValue ? end : end + restOfWord.exec(text)![0].length;
		}
	}

	return masked + text.slice(position);
}
