// What history.jsonl says of each session. For an expired session, that is all that is left.
import path from 'node:path';
import fs from 'node:fs';
import {openFile, statIfExists} from '../basics/files.js';
import type {Profile} from '../config/profile.js';
import {day} from '../basics/time.js';
import {isPrompt, parseRenameCommand} from '../claude/records/slash-commands.js';
import type {HistoryPage, HistoryRange, HistoryRow} from '../claude/state/history.js';
import {headline, saysSomething} from '../claude/records/user-text.js';
import {toLocalPath} from '../platform/wsl.js';
import {emptySummary, getTitle} from '../transcript/summary.js';
import type {Session} from './session.js';

export type HistoryFacts = {
	directory?: string;
	name?: string;
	firstPrompt?: string;
	/** The first prompt that can serve as a title, which a greeting or a bare command cannot. */
	tellingPrompt?: string;
	prompts: number;
	startedAt?: number;
	lastActiveAt?: number;
	lastInput: {text: string; timestamp: number};
};

type OpenPage = HistoryPage & {descriptor: number; isLast: boolean};

const keptLength = {firstPrompt: 1000, lastInput: 40};

export function addHistoryRow(facts: HistoryFacts | undefined, {text, timestamp, directory}: HistoryRow): HistoryFacts {
	const next: HistoryFacts = {
		prompts: 0,
		...facts,
		directory: facts?.directory ?? directory,
		name: parseRenameCommand(text) ?? facts?.name,
		lastInput: {text: text.slice(0, keptLength.lastInput), timestamp},
	};
	if (isPrompt(text)) {
		next.prompts++;
		notePrompt(next, text);
	}

	// A prompt dated in the future by a wrong clock must not keep the session at the top of the list.
	if (isPrompt(text) && timestamp < Date.now() + day) {
		next.startedAt = Math.min(timestamp, next.startedAt ?? timestamp);
		next.lastActiveAt = Math.max(timestamp, next.lastActiveAt ?? timestamp);
	}

	return next;
}

function notePrompt(facts: HistoryFacts, text: string): void {
	const prompt = text.slice(0, keptLength.firstPrompt);
	facts.tellingPrompt ??= saysSomething(prompt, facts.firstPrompt === undefined) ? prompt : undefined;
	facts.firstPrompt ??= prompt;
}

/** Updates the facts after Claude Code has deleted a prompt's pasted text. `prompts` are all of the session's, as they now read. */
export function withNewText(facts: HistoryFacts, {text, timestamp}: HistoryRow, prompts: string[]): HistoryFacts {
	const lastInput = facts.lastInput.timestamp === timestamp ? {text: text.slice(0, keptLength.lastInput), timestamp} : facts.lastInput;
	const next = {...facts, firstPrompt: undefined, tellingPrompt: undefined, lastInput};
	for (const prompt of prompts) {
		notePrompt(next, prompt);
	}

	return next;
}

/** A session made from the history alone. Gives undefined if only commands such as `/exit` were typed in it. */
export function expiredSession({claudeDir}: Profile, id: string, history: HistoryFacts, findProject: (directory: string) => string): Session | undefined {
	const {directory: recorded, tellingPrompt, ...facts} = history;
	const directory = recorded && toLocalPath(recorded);
	if (facts.prompts === 0) {
		return undefined;
	}

	const summary = Object.assign(emptySummary(), facts, tellingPrompt !== undefined && {topic: headline(tellingPrompt)});
	return {
		id,
		...summary,
		claudeDir,
		isKept: false,
		isPartial: false,
		title: getTitle(summary),
		kind: 'interactive',
		cwd: directory,
		project: directory && findProject(directory),
	};
}

/**
Reads history.jsonl a page at a time. Each page comes with the open descriptor, so that the caller can read more of the very same file.
*/
export async function * historyPages({claudeDir}: Profile, {from = 0, to, only}: Partial<HistoryRange> = {}): AsyncGenerator<OpenPage> {
	const file = path.join(claudeDir, 'history.jsonl');
	if (!statIfExists(file)?.isFile()) {
		return;
	}

	const {readHistoryPage} = await import('../claude/state/history.js');
	const {descriptor, size} = openFile(file);
	try {
		for (let offset = from, isLast = false; !isLast;) {
			const page = readHistoryPage(claudeDir, descriptor, {from: offset, to: to ?? size, only});
			isLast = page.next === offset || page.next >= (to ?? size);
			offset = page.next;
			yield {...page, descriptor, isLast};
		}
	} finally {
		fs.closeSync(descriptor);
	}
}
