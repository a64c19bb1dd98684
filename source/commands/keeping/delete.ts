import {UserError, exitCodes} from '../../basics/errors.js';
import {formatPath, plural} from '../../basics/wording.js';
import {findSessionTranscripts} from '../../catalog/kept.js';
import type {Session} from '../../catalog/session.js';
import {historyPath} from '../../claude/state/history-edit.js';
import {serviceStore} from '../../fleet/services/services.js';
import {describeSessions} from '../../fleet/status/fleet.js';
import type {FleetSession} from '../../fleet/types.js';
import {applyDeletions, deletionStore, planDeletion, type Deletion} from '../../keeping/delete.js';
import {usageError, type Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {warn} from '../output.js';
import {withWorkspace} from '../with-workspace.js';
import {approve, describeSession, printResult} from './approval.js';

export async function run(invocation: Invocation): Promise<number> {
	const {profiles, words} = invocation;
	if (words.length === 0) {
		throw usageError(invocation, 'Say which sessions to delete: by id, the start of an id, or name.');
	}

	const all = describeSessions(profiles, await withWorkspace(invocation, ({catalog}) => catalog.sessions()));
	const ids = new Set<string>();
	for (const reference of words) {
		for (const id of await findIds(invocation, reference)) {
			ids.add(id);
		}
	}

	const staying = all.filter(({id}) => !ids.has(id));
	const targets = [...ids].map(id => {
		const session = all.find(session => session.id === id);
		assertDeletable(invocation, id, session);
		return {id, session, deletions: profiles.map(profile => planDeletion(profile, id, staying))};
	});
	const rows = targets.map(({id, session, deletions}) => ({
		id,
		outcome: 'deleted',
		files: deletions.flatMap(({files, pastes}) => [...files, ...pastes]),
		related: findRelatives(id, session, staying).map(({id}) => id),
	}));
	const plan = [
		...targets.flatMap(({id, session, deletions}) => [
			`Delete ${describeSession(session ?? {id, title: '(begun earlier)'})}`,
			...deletions.flatMap(deletion => describeDeletion(deletion)),
			...findRelatives(id, session, staying).map(relative => `  Stays: ${relative.relation} (${describeSession(relative)})`),
		]),
		'Memory is left alone, and so are exports, archives and backups. The search index is built again afterwards.',
	];
	if (await approve(invocation, {plan, rows, question: `Delete ${ids.size === 1 ? 'it' : 'them'} for good?`})) {
		// A session may have been opened while the question was on the screen.
		for (const session of describeSessions(profiles, all.filter(({id}) => ids.has(id)))) {
			assertDeletable(invocation, session.id, session);
		}

		await applyDeletions(targets.flatMap(({deletions}) => deletions));
		await printResult(invocation, rows, `Deleted ${plural(ids.size, 'session')}.`);
	}

	return exitCodes.done;
}

/** A deletion that was killed may have removed so much that the session can no longer be found. The same command then finishes it. */
async function findIds(invocation: Invocation, reference: string): Promise<string[]> {
	try {
		const {id} = await findSession(invocation, reference);
		return [id];
	} catch (error) {
		const unfinished = invocation.profiles.flatMap(profile => deletionStore(profile).keys().filter(id => findSessionTranscripts(profile, id).length === 0));
		if (!(error instanceof UserError) || error.exitCode !== exitCodes.nothingFound || unfinished.length === 0) {
			throw error;
		}

		warn(`${error.message} An earlier \`delete\` was cut short, and this one finishes it.`);
		return unfinished;
	}
}

function assertDeletable({profiles}: Invocation, id: string, session: FleetSession | undefined): void {
	const title = session?.title ?? id;
	if (session?.process) {
		const hint = session.process.isBackground ? `Stop it with \`claude stop ${id.slice(0, 8)}\` first.` : 'Close it first, or Claude Code would write it again.';
		throw new UserError(`“${title}” is open in process ${session.process.pid}, so nothing was deleted.`, hint);
	}

	if (profiles.some(profile => serviceStore(profile).keys().includes(id))) {
		throw new UserError(`A service runs “${title}”, so nothing was deleted.`, `Run \`ccmuster service remove ${id}\` first.`);
	}
}

/** The sessions that have some of its words in transcripts of their own. */
function findRelatives(id: string, session: FleetSession | undefined, others: FleetSession[]): Array<Session & {relation: string}> {
	const describeRelation = (other: FleetSession) => {
		if (other.forkOf === id || (other.forkOf !== undefined && other.forkOf === session?.forkOf)) {
			return 'a fork, with a copy of its earlier turns';
		}

		if (other.id === session?.forkOf) {
			return 'the session that it was forked from, with its earlier turns';
		}

		return session?.teamName !== undefined && other.teamName === session.teamName ? 'a member of its team, with the messages between them' : undefined;
	};

	return others.filter(other => other.path !== undefined && describeRelation(other)).map(other => ({...other, relation: describeRelation(other)!}));
}

function describeDeletion({profile, files, pastes, prompts, sharedPlans}: Deletion): string[] {
	return [
		...[...files.toReversed(), ...pastes].map(file => `  ${formatPath(file)}`),
		...prompts > 0 ? [`  ${plural(prompts, 'prompt')} in ${formatPath(historyPath(profile.claudeDir))}`] : [],
		...sharedPlans.map(plan => `  Stays: ${formatPath(plan)}, which another session uses too`),
	];
}
