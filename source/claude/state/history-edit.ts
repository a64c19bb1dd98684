// Takes a session's prompts out of `history.jsonl`, and out of Claude Code's other lists of sessions.
import fs from 'node:fs';
import path from 'node:path';
import lockfile from 'proper-lockfile';
import {UserError, errorCode} from '../../basics/errors.js';
import {readBytes, readObject, realPath, statIfExists, withFile} from '../../basics/files.js';
import {asArray, asObject, asText} from '../../basics/json.js';
import {writeAtomically} from '../../basics/safe-writes.js';
import {second} from '../../basics/time.js';
import {readRecords} from '../../jsonl/records.js';

/** The history as it would be without a session. `pastes` are the files in `paste-cache/` that no other prompt uses. */
type HistorySplit = {remaining: Buffer[]; prompts: number; pastes: string[]};

// Claude Code locks the history with the same library, and takes over a lock that is 10 seconds old.
const lockOptions = {stale: 10 * second, retries: {retries: 60, factor: 1, minTimeout: 250}};

export function historyPath(claudeDir: string): string {
	return path.join(claudeDir, 'history.jsonl');
}

export function splitHistory(claudeDir: string, id: string): HistorySplit {
	const remaining: Buffer[] = [];
	const hashes = new Set<string>();
	let prompts = 0;
	if (statIfExists(historyPath(claudeDir))) {
		const history = withFile(historyPath(claudeDir), (descriptor, size) => readBytes(descriptor, 0, size));
		let position = 0;
		for (let found = history.indexOf(id); found !== -1; found = history.indexOf(id, position)) {
			const start = history.lastIndexOf('\n', found) + 1;
			const newline = history.indexOf('\n', found);
			const end = newline === -1 ? history.length : newline + 1;
			const line = history.subarray(start, end);
			// A prompt of another session may mention the id. There the quotes around it are escaped.
			const isOwn = new RegExp(`"sessionId": ?"${id}"`).test(line.toString());
			remaining.push(history.subarray(position, start), ...isOwn ? readOtherRows(claudeDir, id, start, end) : [line]);
			for (const [, hash] of isOwn ? line.toString().matchAll(/"contentHash": ?"([\da-f]+)"/g) : []) {
				hashes.add(hash!);
			}

			prompts += Number(isOwn);
			position = end;
		}

		remaining.push(history.subarray(position));
	}

	const ownHashes = [...hashes].filter(hash => !remaining.some(part => part.includes(hash)));
	const pastes = ownHashes.map(hash => path.join(claudeDir, 'paste-cache', `${hash}.txt`)).filter(file => statIfExists(file));
	return {remaining, prompts, pastes};
}

/** `write` replaces the file. It runs under Claude Code's lock, so that no other session's new prompt is lost. */
export async function removeFromHistory(claudeDir: string, id: string, write: (file: string, parts: Buffer[]) => void): Promise<void> {
	if (splitHistory(claudeDir, id).prompts === 0) {
		return;
	}

	const file = realPath(historyPath(claudeDir));
	const release = await lockfile.lock(file, lockOptions).catch((error: unknown) => {
		throw errorCode(error) === 'ELOCKED'
			? new UserError(`${file} stayed locked for 15 seconds.`, `Try again. If no Claude Code is running, remove ${file}.lock first.`)
			: error;
	});
	try {
		const {remaining, pastes} = splitHistory(claudeDir, id);
		// The pastes go first, because only the history says which they are.
		for (const paste of pastes) {
			fs.rmSync(paste, {force: true});
		}

		write(file, remaining);
	} finally {
		await release();
	}
}

/** Older releases kept a `sessions-index.json` in each project's folder, with each session's first prompt and summary. */
export function removeFromSessionsIndex(projectFolder: string, id: string): void {
	const file = path.join(projectFolder, 'sessions-index.json');
	const index = readObject(file);
	const entries = asArray(index?.entries);
	const others = entries.filter(entry => asObject(entry).sessionId !== id);
	if (others.length < entries.length) {
		writeAtomically(file, JSON.stringify({...index, entries: others}, undefined, 2));
	}
}

/** The roster has each background session's name and first prompt. Its daemon removes them, unless it was killed, as by a reboot. */
export function removeFromRoster(claudeDir: string, id: string): void {
	const file = path.join(claudeDir, 'daemon', 'roster.json');
	const roster = readObject(file);
	const workers = Object.entries(asObject(roster?.workers));
	const others = workers.filter(([, worker]) => asObject(worker).sessionId !== id);
	if (others.length < workers.length) {
		writeAtomically(file, JSON.stringify({...roster, workers: Object.fromEntries(others)}, undefined, 2));
	}
}

/** A write that was cut short can leave another session's row on the same line. */
function readOtherRows(claudeDir: string, id: string, start: number, end: number): Buffer[] {
	return withFile(historyPath(claudeDir), descriptor => [...readRecords(descriptor, start, end, {isRecord: value => 'display' in value})]
		.flatMap(({records}) => records)
		.filter(({value}) => asText(value.sessionId) !== id)
		.map(({value}) => Buffer.from(`${JSON.stringify(value)}\n`)));
}
