import {getOrAdd} from '../basics/maps.js';
import type {Term} from './query.js';
import {synonymGroups} from './synonym-groups.js';

let groupsByWord: Map<string, string[][]> | undefined;

/**
The synonyms of a term, each with its usual endings. `forms` are the term's own, so that `deleting` finds `remove`.
The term and a neighbour may have a synonym together, as `pull request` has `pr`.
*/
export function findSynonyms({text, pairs = [], isStrict, isFiller}: Term, forms: string[]): string[][] {
	if (isStrict === true) {
		return [];
	}

	const own = [...isFiller ? [] : [text, ...forms], ...pairs, ...pairs.map(pair => pair.replace(/s$/, ''))];
	const synonyms = new Set(own.flatMap(form => getGroups(form)).flat());
	return [...synonyms].filter(word => !own.includes(word)).map(word => inflect(word).filter(form => !own.includes(form)));
}

export function hasSynonyms(words: string): boolean {
	return getGroups(words).length + getGroups(words.replace(/s$/, '')).length > 0;
}

function getGroups(word: string): string[][] {
	groupsByWord ??= indexGroups();
	return groupsByWord.get(word) ?? [];
}

function indexGroups(): Map<string, string[][]> {
	const index = new Map<string, string[][]>();
	for (const row of synonymGroups.trim().split('\n')) {
		const group = row.trim().split(' ').map(word => word.replaceAll('-', ' '));
		for (const word of group) {
			getOrAdd(index, word, () => []).push(group);
		}
	}

	return index;
}

/** A word with -s, -ed and -ing. This is far quicker than asking the stemmer, and a form that is no word is simply never found. */
function inflect(word: string): string[] {
	if (word.includes(' ') || word.length < 4) {
		return [word, `${word}s`];
	}

	const root = word.replace(/(?<=[^aeiou])y$/, 'i').replace(/e$/, '').replace(/^[^aeiou]+[aeiou]([bgmnpt])$/, '$&$1');
	const plural = /(?:[sxz]|[cs]h|[^aeiou]y)$/.test(word) ? `${root}es` : `${word}s`;
	return [word, plural, `${root}ed`, `${word.endsWith('y') ? word : root}ing`];
}
