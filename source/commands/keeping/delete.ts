import {UserError, attempt, exitCodes} from '../../basics/errors.js';
import {readBytes, withFile} from '../../basics/files.js';
import {formatPath, plural} from '../../basics/wording.js';
import {readSession} from '../../catalog/load-session.js';
import type {Session} from '../../catalog/session.js';
import {fold} from '../../catalog/words/words.js';
import {readFirstMessage} from '../../claude/records/session-marks.js';
import {historyPath} from '../../claude/state/history-edit.js';
import {jobId} from '../../claude/state/jobs.js';
import {liveProcesses, readProcesses} from '../../fleet/restore/evidence.js';
import {serviceStore} from '../../fleet/services/services.js';
import {describeSessions, findProfile} from '../../fleet/status/fleet.js';
import {withCurrentName} from '../../fleet/status/labels.js';
import type {FleetSession} from '../../fleet/types.js';
import {applyDeletions, listUnfinishedDeletions, planDeletion, type Deletion, type UnfinishedDeletion} from '../../keeping/delete.js';
import {isHandoffPrompt} from '../../render/prompts/handoff.js';
import {shortId} from '../../render/text/format.js';
import {shortestIdPrefix} from '../../search/labels.js';
import {usageError, type Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {warn} from '../output.js';
import {withWorkspace} from '../with-workspace.js';
import {approve, describeOpenElsewhere, describeSession, printResult} from './approval.js';

type Relative = Session & {relation: string};

/** There is no `session` for a deletion that was killed once its transcript had gone. */
type Target = {id: string; session?: FleetSession; relatives: Relative[]; deletions: Deletion[]};

const firstPromptBytes = 256 * 1024;

export async function run(invocation: Invocation): Promise<number> {
	const {profiles, words} = invocation;
	if (words.length === 0) {
		throw usageError(invocation, 'Say which sessions to delete: by id, the start of an id, or name.');
	}

	const indexed = await withWorkspace(invocation, ({catalog}) => catalog.sessions());
	const unfinishedDeletions = listUnfinishedDeletions(profiles);
	const references = new Map<string, string>();
	for (const reference of words) {
		for (const id of await findIds(invocation, reference, unfinishedDeletions)) {
			references.set(id, reference);
		}
	}

	const staying = indexed.filter(({id}) => !references.has(id));
	const unindexed = [...references.keys()].flatMap(id => indexed.some(session => session.id === id) ? [] : readSession(profiles, id) ?? []);
	const prepare = () => {
		const all = describeSessions(profiles, [...indexed, ...unindexed]);
		const others = all.filter(({id}) => !references.has(id));
		return [...references.keys()].map((id): Target => {
			const session = all.find(session => session.id === id);
			assertDeletable(invocation, id, session);
			const relatives = findRelatives(id, session, others);
			const inProject = others.filter(({project}) => project === session?.project);
			return {id, session, relatives, deletions: profiles.map(profile => planDeletion(profile, id, staying, [...relatives, ...inProject]))};
		});
	};

	const shown = prepare();
	const plan = [
		...shown.flatMap(target => describeTarget(target)),
		...describeOpenElsewhere(profiles, shown.flatMap(({session}) => session ?? [])),
		'Memory is left alone, and so are exports, archives and backups.',
	];
	if (await approve(invocation, {plan, rows: shown.map(target => toRow(target)), question: `Delete ${references.size === 1 ? 'it' : 'them'} for good?`})) {
		// A session may have been opened, or gained files, while the question was on the screen.
		const targets = invocation.flags.has('yes') ? shown : prepare();
		await applyDeletions(targets.flatMap(({deletions}) => deletions), references);
		await printResult(invocation, targets.map(target => toRow(target)), `Deleted ${plural(references.size, 'session')}. The search index is built again from the rest.`);
	}

	return exitCodes.done;
}

/** A deletion that was killed may have removed so much that its session can no longer be found, and its name may then fit another. The same command finishes it. */
async function findIds(invocation: Invocation, reference: string, unfinishedDeletions: UnfinishedDeletion[]): Promise<string[]> {
	const unfinished = unfinishedDeletions
		.filter(({id, reference: earlier}) => [id, earlier].includes(reference) || (reference.length >= shortestIdPrefix && id.startsWith(reference)))
		.map(({id}) => id);
	if (unfinished.length > 0) {
		warn(`An earlier \`delete\` of “${reference}” was cut short, and this one finishes it.`);
		return unfinished;
	}

	const session = await findSession(invocation, reference);
	const {id, name = '', title} = withCurrentName(findProfile(invocation.profiles, session), session);
	// A short name such as `db` is also the start of one id in 256.
	if (invocation.flags.has('yes') && reference.length < shortestIdPrefix && ![id, name, title].some(text => fold(text) === fold(reference))) {
		throw new UserError(`No session is named “${reference}”, so nothing was deleted.`, `If you mean “${title}”, give more of its id: ${shortId(id)}.`, exitCodes.nothingFound);
	}

	return [id];
}

function assertDeletable({profiles}: Invocation, id: string, session: FleetSession | undefined): void {
	const title = session?.title ?? id;
	const process = session?.process ?? profiles.flatMap(({claudeDir}) => liveProcesses(readProcesses(claudeDir)).get(id) ?? [])[0];
	if (process) {
		const hint = process.isBackground ? `Stop it with \`claude stop ${jobId(id)}\` first.` : 'Close it first, or Claude Code would write it again.';
		throw new UserError(`“${title}” is open in process ${process.pid}, so nothing was deleted.`, hint);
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

		// A hand-off's first prompt says how to read more of the old session, by its id.
		if (isHandoffPrompt(other.firstPrompt ?? '') && attempt(() => withFile(other.path!, descriptor => readBytes(descriptor, 0, firstPromptBytes)))?.includes(id)) {
			return 'a hand-off, whose first prompt quotes it';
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
