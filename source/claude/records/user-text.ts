// Turns a prompt into a session's title, and decides whether it would make a useful one.

// Words that say nothing of the subject: greetings, agreement, and the frame of a request.
const fillerWords = new Set(`a afternoon again ahead all an and are at awesome can carry claude continue cool could do done evening fine go
	going good great have hello help here hey hi hiya how howdy i is it keep let's lgtm look looks me morning nice no nope now ok okay on
	perfect please pls proceed resume right see so sounds sup sure take thank thanks that the then there this to try up us we what's would
	yeah yep yes yo you`.split(/\s+/));

// A later prompt needs more words to count, as so many are only a nudge such as “fix that”.
const minimumWords = {first: 2, later: 3};

const titleLength = 200;
const link = /\bhttps?:\/\/[^\s<>"')\]]+/g;
const unspacedScript = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}/gu;

/** A prompt as a title: a plan hand-off goes by the plan's heading, and a link by its last part. */
export function headline(prompt: string): string {
	const heading = prompt.startsWith('Implement the following plan:') ? /^#+ +(.+)$/m.exec(prompt)?.[1] : undefined;
	return (heading ?? prompt).replaceAll(link, url => shortLink(url));
}

function shortLink(url: string): string {
	const [, repository, number] = /([^/]+)(?:\/-)?\/(?:pull|issues|merge_requests|pull-requests)\/(\d+)/.exec(url) ?? [];
	const [host = '', ...parts] = url.replace(/[?#].*/, '').split('/').slice(2).filter(Boolean);
	return number === undefined ? [host, ...parts.length > 1 ? ['…'] : [], ...parts.slice(-1)].join('/') : `${repository}#${number}`;
}

export function asTitle(text: string): string {
	return text.replaceAll(/\s+/g, ' ').trim().slice(0, titleLength).toWellFormed();
}

/** Whether a prompt has enough words to name a subject. Filler, a command's name, links and numbers do not count. */
export function saysSomething(prompt: string, isFirst: boolean): boolean {
	const text = prompt.toLowerCase().replace(/^\/[\w:-]+(?=\s|$)/, '').replaceAll(link, ' ').replaceAll('’', '\'');
	const words = text.replaceAll(unspacedScript, ' $& ').match(/\p{L}[\p{L}\p{M}\d']*/gu) ?? [];
	return words.filter(word => !fillerWords.has(word)).length >= minimumWords[isFirst ? 'first' : 'later'];
}

/** Prompts that Claude Code sends itself, to warm a cache or to write a summary. */
export function isHousekeeping(prompt: string): boolean {
	return prompt === 'Warmup'
		|| prompt.startsWith('Your task is to create a detailed summary')
		|| prompt.startsWith('Context: This summary will be shown');
}
