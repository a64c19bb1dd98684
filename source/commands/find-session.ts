import {UserError, exitCodes} from '../basics/errors.js';
import {statIfExists} from '../basics/files.js';
import {findSessionTranscripts} from '../catalog/kept.js';
import {sessionById} from '../catalog/load-session.js';
import type {Session} from '../catalog/session.js';
import {isFullId} from '../claude/layout.js';
import {syncPins} from '../fleet/pins/pins.js';
import {formatAgo, formatPath} from '../render/text/format.js';
import {warnOfStaleIndex, withProgress} from './catalog.js';
import {usageError, type Invocation} from './command.js';

const listedCandidates = 20;

// Up to this, reading a transcript is about as quick as starting a process to ask the index.
const directReadBytes = 16 * 1024 * 1024;

/** By id, unique id prefix or name. */
export async function findSession(invocation: Invocation, reference: string): Promise<Session> {
	if (reference.trim() === '') {
		throw usageError(invocation, 'Say which session: its id, the start of its id, or its name.');
	}

	const {profiles} = invocation;
	// A session that was cleaned up while open is whole only once its pin has caught up.
	syncPins(profiles);
	const [session, ...others] = isFullId(reference) && bytesOf(invocation, reference) <= directReadBytes
		? [await sessionById(profiles, reference)].filter(session => session !== undefined)
		: await askIndex(invocation, reference);
	if (!session) {
		const words = reference.replaceAll('\'', '');
		const asQuery = ` If “${invocation.command.name}” is part of a query, run \`ccmuster --query '${invocation.command.name} ${words}'\`.`;
		const hint = `To look for it, run \`ccmuster '${words}'\`.${invocation.words[0] === reference ? asQuery : ''}`;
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
	return profiles.flatMap(profile => findSessionTranscripts(profile, id)).reduce((sum, file) => sum + (statIfExists(file)?.size ?? 0), 0);
}

// In a child, because libsql keeps its files open until the process ends, and this one may go on to run Claude Code.
async function askIndex({profiles, flags}: Invocation, reference: string): Promise<Session[]> {
	const {Workers} = await import('../engine/client.js');
	return withProgress(async show => {
		const workers = new Workers({profiles, shouldRefresh: !flags.has('no-refresh')}, news => {
			if (news.kind === 'progress') {
				show(news.progress);
			} else if (news.kind === 'failed') {
				warnOfStaleIndex(news.failure);
			}
		});
		try {
			return await workers.ask('findSessions', reference);
		} finally {
			await workers.stop();
		}
	});
}
