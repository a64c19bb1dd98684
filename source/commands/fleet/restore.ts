import process from 'node:process';
import {readConfig} from '../../config/config.js';
import {UserError, cancelledError, exitCodes} from '../../basics/errors.js';
import {plural} from '../../basics/wording.js';
import {matchSessionReference} from '../../catalog/session-reference.js';
import {syncPins} from '../../fleet/pins/pins.js';
import {findPowerCutLosses} from '../../fleet/restore/power-cut.js';
import {storeProblems} from '../../fleet/store-problems.js';
import {certainCandidates, dismiss, restoreReason} from '../../fleet/restore/candidates.js';
import {scanRestoreCandidates} from '../../fleet/restore/scan-without-index.js';
import type {FleetSession} from '../../fleet/types.js';
import {candidateJson} from '../../render/json/restore.js';
import {candidateLines, checklistItems} from '../../render/sessions/restore.js';
import {line} from '../../render/text/line.js';
import {flagCount, usageError, type Invocation} from '../command.js';
import {
	canAsk, note, outputWidth, printJson, printLines, warn,
} from '../output.js';
import {getDestination, openWindows} from './open-windows.js';

export async function run(invocation: Invocation): Promise<number> {
	const {flags, profiles, words} = invocation;
	const limit = flagCount(invocation, 'limit');
	if (words.length > 0 && !flags.has('dismiss')) {
		throw usageError(invocation, 'restore takes sessions only after --dismiss.');
	}

	// A destination that cannot work is reported before the user has chosen anything.
	if (!flags.has('dry-run') && !flags.has('dismiss') && !invocation.isDemo) {
		getDestination(invocation);
	}

	syncPins(profiles);
	for (const {path, reason} of profiles.flatMap(profile => storeProblems(profile))) {
		warn(`${path} was passed over: ${reason}.`);
	}

	const candidates = await withoutHiddenByQuery(invocation, await scanRestoreCandidates(profiles, invocation.passedOn));
	if (flags.has('dismiss')) {
		return dismissSome(invocation, candidates.filter(session => session.interruption));
	}

	for (const {message} of profiles.flatMap(profile => findPowerCutLosses(profile))) {
		warn(message);
	}

	if (candidates.length === 0) {
		note('Nothing to restore: no session was interrupted, and none that is closed is pinned with --restore.');
		return exitCodes.nothingFound;
	}

	if (flags.has('dry-run')) {
		await show(invocation, candidates);
		return exitCodes.done;
	}

	const {chosen, layout} = flags.has('yes') ? {chosen: takeCertain(candidates, limit)} : await askWhich(invocation, candidates, limit);
	return chosen.length === 0 ? exitCodes.nothingFound : openWindows(invocation, chosen, invocation.passedOn, layout);
}

/** Only the index can answer the configuration's `hide` queries, so a restore waits for it only if there are some. */
async function withoutHiddenByQuery(invocation: Invocation, candidates: FleetSession[]): Promise<FleetSession[]> {
	if (candidates.length === 0 || readConfig().hide.length === 0) {
		return candidates;
	}

	const {withWorkspace} = await import('../with-workspace.js');
	const hidden = await withWorkspace(invocation, async ({searcher}) => searcher.hidden(), {recordsInterruptions: true});
	return candidates.filter(({id}) => !hidden.has(id));
}

function takeCertain(candidates: FleetSession[], limit: number | undefined): FleetSession[] {
	const chosen = certainCandidates(candidates, limit);
	const rest = candidates.filter(session => !chosen.includes(session));
	if (rest.length > 0) {
		const reasons = rest.map(session => whyLeftClosed(session));
		note(`Leaving ${plural(rest.length, 'session')} closed (${[...new Set(reasons)].join('; ')}). Run \`ccmuster restore\` to choose.`);
		note(...candidateLines(rest, Date.now(), outputWidth()), ...chosen.length > 0 ? ['', `Restoring ${plural(chosen.length, 'session')}:`] : []);
	}

	return chosen;
}

function whyLeftClosed(session: FleetSession): string {
	if (session.resumePlan?.isDirectoryGone) {
		return 'without a directory';
	}

	return restoreReason(session).isCertain ? 'past the --limit' : 'not certain';
}

async function askWhich(invocation: Invocation, candidates: FleetSession[], limit: number | undefined): Promise<{chosen: FleetSession[]; layout?: string}> {
	if (!canAsk() || !process.stdout.isTTY) {
		await show(invocation, candidates);
		throw new UserError('There is no terminal to ask which of these to reopen.', 'Add --yes to reopen the certain ones, or --dry-run only to list them.');
	}

	const {chooseFromChecklist} = await import('../../ui/checklist.js');
	const answer = await chooseFromChecklist(checklistItems(candidates, Date.now(), limit), getDestination(invocation));
	if (!answer) {
		throw cancelledError();
	}

	return {chosen: candidates.filter(({id}) => answer.keys.includes(id)), layout: answer.layout};
}

async function dismissSome(invocation: Invocation, interrupted: FleetSession[]): Promise<number> {
	const {flags, profiles, words} = invocation;
	const named = new Set(words.map(word => findInterrupted(interrupted, word)));
	const chosen = words.length === 0 ? interrupted : [...named];
	if (chosen.length === 0) {
		note('Nothing to dismiss: no session is interrupted.');
		return exitCodes.nothingFound;
	}

	for (const session of flags.has('dry-run') ? [] : chosen) {
		dismiss(profiles, session);
	}

	await (flags.has('json') || flags.has('dry-run') ? show(invocation, chosen) : printLines(chosen.map(({title}) => line(`Dismissed “${title}”.`))));

	return exitCodes.done;
}

function findInterrupted(interrupted: FleetSession[], reference: string): FleetSession {
	const [session, ...others] = matchSessionReference(interrupted, reference);
	if (!session) {
		throw new UserError(`No interrupted session has the id or name “${reference}”.`, 'List them with `ccmuster restore --dry-run`.', exitCodes.nothingFound);
	}

	if (others.length > 0) {
		const rows = [session, ...others].map(({id, title}) => `  ${id}  ${title}`);
		throw new UserError(`“${reference}” fits ${rows.length} sessions.`, [...rows, 'Give one of these ids.'].join('\n'));
	}

	return interrupted.find(({id}) => id === session.id)!;
}

async function show({flags}: Invocation, sessions: FleetSession[]): Promise<void> {
	await (flags.has('json') ? printJson(sessions.map(session => candidateJson(session))) : printLines(candidateLines(sessions, Date.now(), outputWidth())));
}
