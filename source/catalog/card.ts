// A card holds only what ranking needs of a session. Ten thousand cards load in a few milliseconds, which whole sessions would not.
import {hashText} from '../basics/hash.js';
import {isHousekeeping} from '../claude/records/user-text.js';
import type {Session} from './session.js';

/** An empty string or a zero stands for a value that the session does not have. */
export type Card = {
	id: string;
	/** The session's row in the `sessions` table. */
	key: number;
	/** The transcript's row in the `files` table. It is zero for an expired session. */
	file: number;
	lastActiveAt: number;
	cwd: string;
	name: string;
	/** For a named session, the title that the name has replaced, since people remember both. */
	title: string;
	/** The session's branch and its agent, on a line each. */
	branchAndAgent: string;
	/** Equal for the sessions of one repeated headless job: see `getSeriesId`. */
	series: number;
	/** Claude Code made this session to summarise another. */
	isHousekeeping: boolean;
	/** How many passages the index has of what was said in it, which is about its number of messages. */
	saidCount: number;
	claudeDir: string;
	/** The card's position in `catalog.cards()`, which is newest first. */
	index: number;
};

export type StoredCard = [
	id: string,
	key: number,
	file: number,
	lastActiveAt: number,
	cwd: string,
	name: string,
	title: string,
	branchAndAgent: string,
	series: number,
	isHousekeeping: number,
	saidCount: number,
];

// Only this much of the first prompt is compared. Further on, a job's sessions often differ in a date or in their input.
const seriesPromptLength = 60;

export function toStoredCard(session: Session, {key, file = 0, saidCount}: {key: number; file?: number; saidCount: number}): StoredCard {
	const {id, lastActiveAt = 0, cwd = '', name, title, aiTitle, leafSummary, branch = '', agent = '', firstPrompt = ''} = session;
	const formerTitle = name === undefined ? title : aiTitle ?? leafSummary ?? '';
	const branchAndAgent = `${branch}\n${agent}`;
	return [id, key, file, lastActiveAt, cwd, name ?? '', formerTitle, branchAndAgent, getSeriesId(session), Number(isHousekeeping(firstPrompt)), saidCount];
}

// Reads the array by index. Destructuring runs an iterator, which is slow for ten thousand cards in a process that has just started.
export function fromStoredCard(stored: StoredCard, claudeDir: string): Card {
	return {
		id: stored[0],
		key: stored[1],
		file: stored[2],
		lastActiveAt: stored[3],
		cwd: stored[4],
		name: stored[5],
		title: stored[6],
		branchAndAgent: stored[7],
		series: stored[8],
		isHousekeeping: stored[9] === 1,
		saidCount: stored[10],
		claudeDir,
		index: 0,
	};
}

/** Whether Claude Code has deleted the session's transcript, so that only its prompts in the history are left. */
export function isExpired({file}: Card): boolean {
	return file === 0;
}

/** Unnamed headless sessions in one directory whose prompts begin alike are taken for repeats of one job. Zero for any other session. */
export function getSeriesId({kind, name, cwd, firstPrompt = ''}: Pick<Session, 'kind' | 'name' | 'cwd' | 'firstPrompt'>): number {
	return kind === 'headless' && name === undefined ? hashText(`${cwd}\0${firstPrompt.replaceAll(/\d+/g, '0').slice(0, seriesPromptLength)}`) : 0;
}

export function newestFirst(a: Card, b: Card): number {
	return b.lastActiveAt - a.lastActiveAt || (a.id < b.id ? -1 : 1);
}

/**
Chooses one copy of each session that is in several Claude directories. A copy with a transcript beats an expired one, and then the newest
message wins.
*/
export function bestCopies(copies: Card[]): Card[] {
	const worstFirst = copies.sort((a, b) => Math.sign(a.file) - Math.sign(b.file)
		|| a.lastActiveAt - b.lastActiveAt
		|| (a.claudeDir < b.claudeDir ? 1 : -1));
	return [...new Map(worstFirst.map(card => [card.id, card])).values()];
}
