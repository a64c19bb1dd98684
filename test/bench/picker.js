// What the picker's screen says.
const titleLength = 16;

/** Any of the three newest will do, since interrupted sessions go above them and repeated runs fold. */
export function listsNewest(sessions) {
	const titles = sessions.filter(({state}) => state !== 'expired').slice(0, 3).map(({title}) => title.slice(0, titleLength).trim());
	return text => titles.some(title => text.includes(title));
}

export function echoes(query) {
	// The rest of a filter's name may be offered after what was typed.
	return text => queryLine(text).startsWith(` ❯ ${query}`) && /^(?:[a-z]*:)?(?: |$)/.test(queryLine(text).slice(query.length + 3));
}

export function answers(query) {
	return text => echoes(query)(text) && /(?:\d\+?|no) (?:near )?match/.test(queryLine(text).slice(query.length + 3));
}

export function isIndexing(text) {
	return text.split('\n')[0].includes('indexing');
}

export function isPicker(text) {
	return /Sessions.*Agents.*Doctor/.test(text.split('\n')[0]);
}

/** Waits until the picker takes keys and has results, and leaves its query empty. */
export async function untilReady(screen) {
	await screen.until(isPicker);
	screen.send('zq');
	await screen.until(answers('zq'));
	await clearQuery(screen);
}

export async function clearQuery(screen) {
	screen.send('\u0015');
	await screen.until(text => queryLine(text).startsWith(' ❯ Type any'));
}

function queryLine(text) {
	return text.split('\n')[1] ?? '';
}
