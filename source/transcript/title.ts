// A session with no name is titled by its first prompt that names a subject, so “hi” gives way to “fix the login bug”.
// Until the user has typed one, a machine's message stands in.
import {hashText} from '../basics/hash.js';
import type {Content} from '../claude/records/entry.js';
import {asTitle, headline, saysSomething} from '../claude/records/user-text.js';
import type {Branches, Chain} from './branches.js';
import {pushBounded} from './bounded-list.js';
import type {ForeignTitle, Summary} from './summary.js';

export type TitleState = {
	summary: Summary;
	hasTopic?: boolean;
	/** `summary` records whose leaf, the message that they sum up to, has not been seen. They are often written before it. */
	pendingSummaries: ForeignTitle[];
};

const summariesRemembered = 256;
const promptLength = 1000;

export function trackTitle(state: TitleState, content: Content): void {
	const {summary} = state;
	if (content.kind === 'command' || content.kind === 'shell') {
		summary.firstCommand ??= `${content.kind === 'shell' ? '! ' : ''}${content.text.slice(0, promptLength)}`;
	}

	if (!state.hasTopic) {
		findTopic(state, content);
	}
}

function findTopic(state: TitleState, content: Content): void {
	const {summary} = state;
	const request = requestText(content)?.slice(0, promptLength).toWellFormed();
	if (request !== undefined) {
		const isFirst = summary.firstPrompt === undefined;
		summary.firstPrompt ??= request;
		state.hasTopic = saysSomething(request, isFirst);
		if (state.hasTopic) {
			summary.topic = isFirst ? undefined : asTitle(headline(request));
		}
	} else if (content.kind === 'notice' && content.notice === 'message') {
		summary.topic ??= asTitle(headline(content.text.slice(0, promptLength)));
	} else if (content.kind === 'reply' && summary.firstPrompt?.startsWith('/')) {
		// After a bare command such as `/review`, the heading of Claude's report names the subject better than the next prompt does.
		const heading = /^#{1,2} +(.+)$/m.exec(content.text.slice(0, promptLength))?.[1] ?? '';
		if (saysSomething(heading, false)) {
			summary.topic = asTitle(heading.replaceAll(/[*`]/g, ''));
			state.hasTopic = true;
		}
	}
}

/** The text, if the entry asks Claude for something. The lead's message to a teammate counts, though nobody typed it. */
function requestText(content: Content): string | undefined {
	const isAsked = (content.kind === 'prompt' && !content.isAnswer)
		|| (content.kind === 'command' && content.isCustom)
		|| (content.kind === 'notice' && content.notice === 'message' && content.from === 'team-lead');
	return isAsked ? content.text : undefined;
}

/** A `summary` record is a title for the transcript that holds its leaf. */
export function addLeafSummary(state: TitleState, {leaf, text}: {leaf: string; text: string}, branches: Branches): void {
	if (text !== '' && branches.has(leaf)) {
		state.summary.leafSummary = text;
	} else if (text !== '') {
		pushBounded(state.pendingSummaries, {leaf: hashText(leaf), text: asTitle(text)}, summariesRemembered);
	}
}

export function trackLeaf(state: TitleState, uuid: string | undefined): void {
	const {summary, pendingSummaries} = state;
	const id = uuid === undefined || pendingSummaries.length === 0 ? undefined : hashText(uuid);
	const text = pendingSummaries.findLast(({leaf}) => leaf === id)?.text;
	if (text !== undefined) {
		summary.leafSummary = text;
		state.pendingSummaries = pendingSummaries.filter(({leaf}) => leaf !== id);
	}
}

/** Of the titles that other files hold, the one for the latest record in this transcript's chain. */
export function claimTitle(chain: Chain, foreignTitles: ForeignTitle[]): string | undefined {
	const titles = new Map(foreignTitles.map(({leaf, text}) => [leaf, text]));
	const id = chain.findLast((value, index) => index % 2 === 0 && titles.has(value));
	return id === undefined ? undefined : titles.get(id);
}
