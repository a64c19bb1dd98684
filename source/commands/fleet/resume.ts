import path from 'node:path';
import process from 'node:process';
import {UserError, cancelledError, exitCodes} from '../../basics/errors.js';
import {statIfExists} from '../../basics/files.js';
import {isSwept} from '../../catalog/kept.js';
import {findResumeObstacle, type ResumeObstacle, type ResumeRequest} from '../../fleet/launch/launch.js';
import {scanForResume} from '../../fleet/restore/scan-without-index.js';
import {jumpToPane} from '../../fleet/tmux.js';
import {withStaleMemoryCheck} from '../../memory/stale-memory.js';
import {resumeWarningLines} from '../../render/sessions/briefing.js';
import {replayLines} from '../../render/sessions/launch.js';
import {line} from '../../render/text/line.js';
import {flagValue, usageError, type Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {
	ask, canAsk, note, printJson, printLines, warn,
} from '../output.js';
import {commandToPaste, handOver, launchIn, warnBeforeLaunch} from './hand-over.js';

type ObstacleOfKind<Name> = Extract<ResumeObstacle, {kind: Name}>;

export async function run(invocation: Invocation): Promise<number> {
	const {flags, profiles, passedOn} = invocation;
	const isPrinted = flags.has('print') || flags.has('json');
	const choices = readResumeFlags(invocation);
	const session = await scanForResume(profiles, await findSession(invocation, invocation.words.join(' ')));
	let request: ResumeRequest = {session, passedOn, ...choices};

	const open = findResumeObstacle(request);
	if (open?.kind === 'already-open' && (flags.has('force') || isPrinted)) {
		warn(describeAlreadyOpen(request, open));
	} else if (open?.kind === 'already-open') {
		if (await askJumpOrFork(request, open) === 'jump') {
			return jumpToPane(open.pane!);
		}

		const name = request.name ?? await ask('A name for the fork (enter keeps the old one):');
		request = {...request, fork: true, name: name || undefined};
	}

	// Only the first obstacle is reported. Being open is no obstacle to a fork, so asking about a fork reveals the next one.
	const obstacle = findResumeObstacle(open?.kind === 'already-open' ? {...request, fork: true} : request);
	if (obstacle?.kind === 'expired') {
		const hint = `\`ccmuster show ${session.id}\` prints its prompts. To keep sessions longer, pin them or raise cleanupPeriodDays with \`ccmuster keep\`.`;
		throw new UserError(`“${session.title}” has expired: Claude Code’s clean-up deleted its transcript.`, hint);
	}

	const isDirectoryGone = obstacle?.kind === 'directory-gone';
	if (isDirectoryGone && flags.has('force')) {
		request = {...request, cwd: process.cwd()};
	} else if (isDirectoryGone) {
		const {askForDirectory} = await import('../keeping/missing-directory.js');
		const cwd = await askForDirectory(session, {mayAsk: !isPrinted});
		// The dialog may have moved the transcript.
		request = {...request, cwd, session: await scanForResume(profiles, await findSession(invocation, session.id))};
	}

	return isPrinted ? printCommand(invocation, request) : handOver(invocation, request);
}

function readResumeFlags(invocation: Invocation): Partial<ResumeRequest> {
	const name = flagValue(invocation, 'name');
	const cwd = flagValue(invocation, 'cwd');
	if (name?.trim() === '') {
		throw usageError({...invocation, words: []}, '--name needs some text.');
	}

	return {
		name, fork: invocation.flags.has('fork'), withoutReplay: invocation.flags.has('no-replay'), cwd: cwd === undefined ? undefined : requireDirectory(cwd),
	};
}

function requireDirectory(given: string): string {
	if (!statIfExists(given)?.isDirectory()) {
		throw new UserError(`${given} is not a directory that can be reached.`, 'Give the directory that the session should work in.');
	}

	return path.resolve(given);
}

function describeAlreadyOpen({session}: ResumeRequest, {process}: ObstacleOfKind<'already-open'>): string {
	const pane = process.tmux ? ` (tmux ${process.tmux})` : '';
	return `“${session.title}” is already open in process ${process.pid}${pane}. With two writers, one side’s turns are lost.`;
}

async function askJumpOrFork(request: ResumeRequest, obstacle: ObstacleOfKind<'already-open'>): Promise<'jump' | 'fork'> {
	if (!canAsk()) {
		throw new UserError(describeAlreadyOpen(request, obstacle), 'Add --fork to carry on in a copy, or --force to open it a second time.');
	}

	note(describeAlreadyOpen(request, obstacle));
	const answer = await ask(`${obstacle.pane ? '[j] jump to its pane, ' : ''}[f] fork it, or enter to cancel:`);
	if (/^f/i.test(answer) || (obstacle.pane && /^j/i.test(answer))) {
		return /^f/i.test(answer) ? 'fork' : 'jump';
	}

	throw cancelledError();
}

async function printCommand(invocation: Invocation, request: ResumeRequest): Promise<number> {
	await warnBeforeLaunch(invocation, request, {mayAsk: false});
	const launch = launchIn(invocation, request);
	const wasSwept = isSwept(request.session);
	const command = commandToPaste(invocation, request);
	note(...wasSwept ? ['Its kept transcript was put back, so that this command finds it.'] : []);
	note(...resumeWarningLines(await withStaleMemoryCheck(request.session)), ...replayLines(launch));
	await (invocation.flags.has('json') ? printJson([{id: request.session.id, command, ...launch}]) : printLines([line(command)]));
	return exitCodes.done;
}
