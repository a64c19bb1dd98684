// A card is the little that ranking needs of a session. Ten thousand of them load in a few milliseconds, where sessions would not.
import {hashText} from '../basics/hash.js';
import {isHousekeeping} from '../claude/records/user-text.js';
import type {Session} from './session.js';

/** An empty text or a zero stands for what the session does not have. */
export type Card = {
	id: string;
	/** Its key in its own index, and the id there of its transcript. An expired session has no transcript. */
	key: number;
	file: number;
	lastActiveAt: number;
	cwd: string;
	name: string;
	/** For a named session, the title that the name has replaced, since people remember both. */
	title: string;
	/** Its branch and its agent. */
	branchAndAgent: string;
	/** Equal for the runs of one job: see `seriesOf`. */
	series: number;
	/** Claude Code made it to summarise another session. */
	isHousekeeping: boolean;
	claudeDir: string;
	/** Its place among all cards, newest first. */
	index: number;
};

export type StoredCard = [string, number, number, number, string, string, string, string, number, number];

// Runs of one job often differ further on, in a date or in what they were handed.
const seriesPromptLength = 60;

export function toStoredCard(session: Session, key: number, file = 0): StoredCard {
	const {id, lastActiveAt = 0, cwd = '', name, title, aiTitle, leafSummary, branch = '', agent = '', firstPrompt = ''} = session;
	const formerTitle = name === undefined ? title : aiTitle ?? leafSummary ?? '';
	return [id, key, file, lastActiveAt, cwd, name ?? '', formerTitle, `${branch}\n${agent}`, getSeriesId(session), Number(isHousekeeping(firstPrompt))];
}

// By index, since taking an array apart runs an iterator, and this runs before the optimiser has.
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
		claudeDir,
		index: 0,
	};
}

/** Unnamed headless sessions in one directory whose prompts begin alike are taken for runs of one job. Zero for any other session. */
export function getSeriesId({kind, name, cwd, firstPrompt = ''}: Pick<Session, 'kind' | 'name' | 'cwd' | 'firstPrompt'>): number {
	return kind === 'headless' && name === undefined ? hashText(`${cwd}\0${firstPrompt.replaceAll(/\d+/g, '0').slice(0, seriesPromptLength)}`) : 0;
}
