// Completes the filter at the end of the query: first its name, then its value.
import {filterKeys, isFilterKey} from '../../search/filters/table.js';
import type {Screen} from '../app.js';
import {createField} from '../field.js';
import type {ListState} from './state.js';

/** The last word, without a leading minus. There is none inside a phrase, or away from the end. */
function lastWord({field: {text, cursor}, tab}: ListState): string | undefined {
	const isAtEnd = tab !== 'doctor' && cursor === text.length && text.split('"').length % 2 === 1;
	return isAtEnd ? /(?:^|\s)-?([a-z]{2,}(?::[^\s"]*)?)$/i.exec(text)?.[1] : undefined;
}

/** The words that could take the last one's place, best first. */
export async function loadCompletions({app, state}: Screen<ListState>): Promise<string[]> {
	const word = lastWord(state) ?? '';
	const [, name = '', prefix] = /^([^:]*)(?::(.*))?$/.exec(word.toLowerCase())!;
	if (prefix === undefined) {
		return filterKeys.filter(key => name !== '' && key.startsWith(name)).map(key => `${key}:`);
	}

	const values = isFilterKey(name) ? await app.host.ask('complete', name, prefix) : [];
	const words = values.filter(value => !value.includes('"')).map(value => `${name}:${/\s/.test(value) ? `"${value}"` : value}`);
	return words.some(other => other.toLowerCase() === word.toLowerCase()) ? [] : words;
}

/** Puts the best completion into the query. Returns false if there was nothing to complete. */
export async function complete(screen: Screen<ListState>): Promise<boolean> {
	const [word] = await loadCompletions(screen);
	if (word !== undefined) {
		const start = screen.state.field.text.slice(0, -lastWord(screen.state)!.length);
		screen.set({field: createField(start + word + (word.endsWith(':') ? '' : ' '))});
	}

	return word !== undefined;
}

/** Whether the query ends in the start of a filter. The completions for `is:wai` may still be on their way when a quick typist asks for them. */
export function isFilterUnfinished(state: ListState): boolean {
	const isLoading = state.completions?.text !== state.field.text;
	return isLoading ? lastWord(state)?.includes(':') ?? false : shownCompletions(state).words.length > 0;
}

/** The completions for the current text, and the characters that the first of them would add. */
export function shownCompletions(state: ListState): {words: string[]; rest: string} {
	const word = lastWord(state);
	const words = word !== undefined && state.completions?.text === state.field.text ? state.completions.words : [];
	return {words, rest: word !== undefined && words[0]?.toLowerCase().startsWith(word.toLowerCase()) ? words[0].slice(word.length) : ''};
}
