import {UserError, exitCodes} from '../../basics/errors.js';
import {formatPath, plural} from '../../basics/wording.js';
import {findSessionTranscripts} from '../../catalog/kept.js';
import type {Session} from '../../catalog/session.js';
import {readFirstMessage} from '../../claude/records/session-marks.js';
import {historyPath} from '../../claude/state/history-edit.js';
import {jobId} from '../../claude/state/jobs.js';
import {serviceStore} from '../../fleet/services/services.js';
import {describeSessions} from '../../fleet/status/fleet.js';
import type {FleetSession} from '../../fleet/types.js';
import {applyDeletions, deletionStore, planDeletion, type Deletion} from '../../keeping/delete.js';
import {usageError, type Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {warn} from '../output.js';
import {withWorkspace} from '../with-workspace.js';
import {approve, describeSession, printResult} from './approval.js';

type Relative = Session & {relation: string};

/** There is no `session` for a deletion that was killed once its transcript had gone. */
type Target = {id: string; session?: FleetSession; relatives: Relative[]; deletions: Deletion[]};

export async function run(invocation: Invocation): Promise<number> {
	const {profiles, words} = invocation;
	if (words.length === 0) {
		throw usageError(invocation, 'Say which sessions to delete: by id, the start of an id, or name.');
	}

	const indexed = await withWorkspace(invocation, ({catalog}) => catalog.sessions());
	const ids = new Set<string>();
	for (const reference of words) {
		for (const id of await findIds(invocation, reference)) {
			ids.add(id);
		}
	}

	const staying = indexed.filter(({id}) => !ids.has(id));
	const prepare = () => {
		const all = describeSessions(profiles, indexed);
		return [...ids].map((id): Target => {
			const session = all.find(session => session.id === id);
			assertDeletable(invocation, id, session);
			const relatives = findRelatives(id, session, all.filter(({id}) => !ids.has(id)));
			return {id, session, relatives, deletions: profiles.map(profile => planDeletion(profile, id, staying, relatives))};
		});
	};

	const shown = prepare();
	const plan = [...shown.flatMap(target => describeTarget(target)), 'Memory is left alone, and so are exports, archives and backups.'];
	if (await approve(invocation, {plan, rows: shown.map(target => toRow(target)), question: `Delete ${ids.size === 1 ? 'it' : 'them'} for good?`})) {
		// A session may have been opened, or gained files, while the question was on the screen.
		const targets = invocation.flags.has('yes') ? shown : prepare();
		await applyDeletions(targets.flatMap(({deletions}) => deletions));
		await printResult(invocation, targets.map(target => toRow(target)), `Deleted ${plural(ids.size, 'session')}. The search index is built again from the rest.`);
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
		const hint = session.process.isBackground ? `Stop it with \`claude stop ${jobId(id)}\` first.` : 'Close it first, or Claude Code would write it again.';
		throw new UserError(`“${title}” is open in process ${session.process.pid}, so nothing was deleted.`, hint);
	}

	if (profiles.some(profile => serviceStore(profile).keys().includes(id))) {
		throw new UserError(`A service runs “${title}”, so nothing was deleted.`, `Run \`ccmuster service remove ${id}\` first.`);
	}
}

/** The sessions that have some of its words in transcripts of their own. */
function findRelatives(id: string, session: FleetSession | undefined, others: FleetSession[]): Relative[] {
	const firstMessageOf = ({path}: Session) => path === undefined ? undefined : readFirstMessage(path)?.uuid;
	const firstMessage = session && firstMessageOf(session);
	const describeRelation = (other: FleetSession) => {
		if (other.id === session?.forkOf) {
			return 'the session that it was forked from, with its earlier turns';
		}

		// Older releases do not record where a fork came from, but its messages keep their ids and times.
		const beginsAlike = firstMessage !== undefined && other.startedAt === session!.startedAt && firstMessageOf(other) === firstMessage;
		if (beginsAlike || (other.forkOf !== undefined && [id, session?.forkOf].includes(other.forkOf))) {
			return 'a fork, with a copy of its earlier turns';
		}

		return session?.teamName !== undefined && other.teamName === session.teamName ? 'a member of its team, with the messages between them' : undefined;
	};

	return others.filter(other => other.path !== undefined && describeRelation(other)).map(other => ({...other, relation: describeRelation(other)!}));
}

function describeTarget({id, session, relatives, deletions}: Target): string[] {
	return [
		`Delete ${describeSession(session ?? {id, title: '(begun earlier)'})}`,
		...deletions.flatMap(({profile, files, pastes, prompts, sharedPlans, linkTargets}) => [
			...[...files.toReversed(), ...pastes].map(file => `  ${formatPath(file)}`),
			...prompts > 0 ? [`  ${plural(prompts, 'prompt')} in ${formatPath(historyPath(profile.claudeDir))}`] : [],
			...sharedPlans.map(plan => `  Stays: ${formatPath(plan)}, which another session uses too`),
			...linkTargets.map(file => `  Stays: ${formatPath(file)}, which one of these only links to`),
		]),
		...relatives.map(relative => `  Stays: ${relative.relation} (${describeSession(relative)})`),
	];
}

function toRow({id, deletions, relatives}: Target) {
	return {id, outcome: 'deleted', files: deletions.flatMap(({files, pastes}) => [...files, ...pastes]), related: relatives.map(({id}) => id)};
}
