import fs from 'node:fs';
import path from 'node:path';
import {UserError, describeError, exitCodes, isSystemError} from '../basics/errors.js';
import {statIfExists} from '../basics/files.js';
import {isInside} from '../basics/paths.js';
import {formatPath} from '../basics/wording.js';
import {findSessionTranscripts} from '../catalog/kept.js';
import {loadSession, readSessionFile} from '../catalog/load-session.js';
import type {Session} from '../catalog/session.js';
import {isFullId} from '../claude/layout.js';
import {syncPins} from '../fleet/pins/pins.js';
import {formatAgo} from '../render/text/format.js';
import {warnOfStaleIndex, withProgress} from './with-workspace.js';
import {usageError, type Invocation} from './command.js';

const listedCandidates = 20;

// Up to this size, reading a transcript is about as quick as starting a process to ask the index.
const directReadBytes = 16 * 1024 * 1024;

export function isTranscriptPath(reference: string): boolean {
	return /\.jsonl$/i.test(reference) && (!reference.includes(' ') || /[\\/]/.test(reference) || fs.existsSync(reference));
}

/** The session that a command's argument names: by its id, the unique start of its id, or its name. With `acceptsPath`, also by its transcript's path. */
export async function findSession(invocation: Invocation, reference: string, {acceptsPath = false} = {}): Promise<Session> {
	if (acceptsPath && isTranscriptPath(reference)) {
		return readNamedFile(invocation, reference);
	}

	if (reference.trim() === '') {
		throw usageError(invocation, 'Say which session: its id, the start of its id, or its name.');
	}

	// A session that was cleaned up while open is whole only once its pin has caught up.
	syncPins(invocation.profiles);
	const matches = isFullId(reference) && transcriptBytes(invocation, reference) <= directReadBytes
		? [await loadSession(invocation.profiles, reference)].filter(session => session !== undefined)
		: await askIndex(invocation, reference);
	if (matches.length !== 1) {
		throw matches.length === 0 ? notFoundError(invocation, reference) : ambiguousError(reference, matches);
	}

	return matches[0]!;
}

function readNamedFile({profiles}: Invocation, reference: string): Session {
	const file = path.resolve(reference);
	const profile = profiles.find(({claudeDir}) => isInside(file, claudeDir)) ?? profiles[0]!;
	let session: Session | undefined;
	try {
		session = readSessionFile(profile, file);
	} catch (error) {
		throw isSystemError(error)
			? new UserError(`${reference} cannot be read: ${describeError(error)}.`, 'Give the path of a transcript, or a session’s id or name.')
			: error;
	}

	if (!session) {
		const hint = 'A transcript is UTF-8, with one of Claude Code’s records on each line, like the files in ~/.claude/projects/.';
		throw new UserError(`${reference} holds no conversation.`, hint, exitCodes.nothingFound);
	}

	return session;
}

function notFoundError({command, words}: Invocation, reference: string): UserError {
	const query = reference.replaceAll('\'', '');
	const asQuery = ` If “${command.name}” is part of a query, run \`ccmuster --query '${command.name} ${query}'\`.`;
	const hint = `To look for it, run \`ccmuster '${query}'\`.${words[0] === reference ? asQuery : ''}`;
	return new UserError(`No session has the id or name “${reference}”.`, hint, exitCodes.nothingFound);
}

function ambiguousError(reference: string, matches: Session[]): UserError {
	const rows = matches.slice(0, listedCandidates).map(({id, title, cwd = '', lastActiveAt}) => {
		const directory = formatPath(cwd).replaceAll('\n', ' ');
		return ['', id, title.slice(0, 50), directory, lastActiveAt && formatAgo(lastActiveAt, Date.now())].join('  ');
	});
	return new UserError(`“${reference}” fits ${matches.length} sessions.`, [...rows, 'Give one of these ids; its first characters are enough.'].join('\n'));
}

function transcriptBytes({profiles}: Invocation, id: string): number {
	return profiles.flatMap(profile => findSessionTranscripts(profile, id)).reduce((sum, file) => sum + (statIfExists(file)?.size ?? 0), 0);
}

// The index is asked in a child process. libsql keeps its files open until the process ends, and this one may go on to run Claude Code.
async function askIndex({profiles, flags}: Invocation, reference: string): Promise<Session[]> {
	const {Workers} = await import('../engine/client.js');
	return withProgress(async show => {
		const workers = new Workers({profiles, shouldRefresh: !flags.has('no-refresh')}, event => {
			if (event.kind === 'progress') {
				show(event.progress);
			} else if (event.kind === 'failed') {
				warnOfStaleIndex(event.failure);
			}
		});
		try {
			return await workers.ask('findSessions', reference);
		} finally {
			await workers.stop();
		}
	});
}
