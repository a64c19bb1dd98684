import {fork} from 'node:child_process';
import {once} from 'node:events';
import {UserError, exitCodes} from '../basics/errors.js';
import {programPath} from '../basics/programs.js';
import {sessionById} from '../catalog/lookup.js';
import type {Session} from '../catalog/session.js';
import {isFullId} from '../claude/layout.js';
import {formatAgo, formatPath} from '../render/format.js';
import {usageError, type Invocation} from './command.js';

export type LookupRequest = Pick<Invocation, 'profiles' | 'flags'> & {reference: string};

const listedCandidates = 20;

/** By id, unique id prefix or name. */
export async function findSession(invocation: Invocation, reference: string): Promise<Session> {
	if (reference.trim() === '') {
		throw usageError(invocation, 'Say which session: its id, the start of its id, or its name.');
	}

	const [session, ...others] = isFullId(reference)
		? [await sessionById(invocation.profiles, reference.toLowerCase())].filter(session => session !== undefined)
		: await askIndex({profiles: invocation.profiles, flags: invocation.flags, reference});
	if (!session) {
		const words = reference.replaceAll('\'', '');
		const hint = `To look for it, run \`ccmuster '${words}'\`. If “${invocation.command.name}” is part of a query, run \`ccmuster --query '${invocation.command.name} ${words}'\`.`;
		throw new UserError(`No session has the id or name “${reference}”.`, hint, exitCodes.nothingFound);
	}

	if (others.length > 0) {
		const candidates = [session, ...others].slice(0, listedCandidates)
			.map(({id, title, cwd = '', lastActiveAt}) => `  ${id}  ${title.slice(0, 50)}  ${formatPath(cwd).replaceAll('\n', ' ')}  ${lastActiveAt === undefined ? '' : formatAgo(lastActiveAt, Date.now())}`);
		throw new UserError(`“${reference}” fits ${others.length + 1} sessions.`, [...candidates, 'Give one of these ids; its first characters are enough.'].join('\n'));
	}

	return session;
}

// In a child, because libsql keeps its files open until the process ends, and this one may go on to run Claude Code.
async function askIndex(request: LookupRequest): Promise<Session[]> {
	const child = fork(programPath('lookup'), {serialization: 'advanced', stdio: ['ignore', 'ignore', 'inherit', 'ipc']});
	let sessions: Session[] | undefined;
	child.on('message', (answer: Session[]) => {
		sessions = answer;
	});
	child.send(request);
	await once(child, 'close');
	if (!sessions) {
		throw new UserError('The session could not be looked up.', 'Give its full id, which needs no index.');
	}

	return sessions;
}
