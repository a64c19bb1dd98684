import {fork} from 'node:child_process';
import {once} from 'node:events';
import {UserError, exitCodes} from '../basics/errors.js';
import {statOf} from '../basics/files.js';
import {programPath} from '../basics/programs.js';
import {transcriptsOf} from '../catalog/kept.js';
import {sessionById} from '../catalog/lookup.js';
import type {Session} from '../catalog/session.js';
import {isFullId} from '../claude/layout.js';
import {syncPins} from '../fleet/pins.js';
import {formatAgo, formatPath} from '../render/format.js';
import {usageError, type Invocation} from './command.js';

export type LookupRequest = Pick<Invocation, 'profiles' | 'flags'> & {reference: string};

export type LookupAnswer = {sessions: Session[]} | {failure: Pick<UserError, 'message' | 'hint' | 'exitCode'>};

const listedCandidates = 20;

// Up to this, reading a transcript is about as quick as starting a process to ask the index.
const directReadBytes = 16 * 1024 * 1024;

/** By id, unique id prefix or name. */
export async function findSession(invocation: Invocation, reference: string): Promise<Session> {
	if (reference.trim() === '') {
		throw usageError(invocation, 'Say which session: its id, the start of its id, or its name.');
	}

	const {profiles, flags} = invocation;
	// A session that was cleaned up while open is whole only once its pin has caught up.
	syncPins(profiles);
	const [session, ...others] = isFullId(reference) && bytesOf(invocation, reference) <= directReadBytes
		? [await sessionById(profiles, reference)].filter(session => session !== undefined)
		: await askIndex({profiles, flags, reference});
	if (!session) {
		const words = reference.replaceAll('\'', '');
		const hint = `To look for it, run \`ccmuster '${words}'\`. If “${invocation.command.name}” is part of a query, run \`ccmuster --query '${invocation.command.name} ${words}'\`.`;
		throw new UserError(`No session has the id or name “${reference}”.`, hint, exitCodes.nothingFound);
	}

	if (others.length > 0) {
		const candidates = [session, ...others].slice(0, listedCandidates)
			.map(({id, title, cwd = '', lastActiveAt}) => ['', id, title.slice(0, 50), formatPath(cwd).replaceAll('\n', ' '), lastActiveAt && formatAgo(lastActiveAt, Date.now())].join('  '));
		throw new UserError(`“${reference}” fits ${others.length + 1} sessions.`, [...candidates, 'Give one of these ids; its first characters are enough.'].join('\n'));
	}

	return session;
}

function bytesOf({profiles}: Invocation, id: string): number {
	return profiles.flatMap(profile => transcriptsOf(profile, id)).reduce((sum, file) => sum + (statOf(file)?.size ?? 0), 0);
}

// In a child, because libsql keeps its files open until the process ends, and this one may go on to run Claude Code.
async function askIndex(request: LookupRequest): Promise<Session[]> {
	const child = fork(programPath('lookup'), {serialization: 'advanced', stdio: ['ignore', 'ignore', 'inherit', 'ipc']});
	let answer: LookupAnswer | undefined;
	child.on('message', (message: LookupAnswer) => {
		answer = message;
	});
	child.send(request);
	await once(child, 'close');
	if (!answer) {
		throw new UserError('The session could not be looked up.', 'Run `ccmuster index --rebuild`, then try again.');
	}

	if ('failure' in answer) {
		throw new UserError(answer.failure.message, answer.failure.hint, answer.failure.exitCode);
	}

	return answer.sessions;
}
