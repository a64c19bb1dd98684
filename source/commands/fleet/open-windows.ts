import process from 'node:process';
import {exitCodes} from '../../basics/errors.js';
import {readConfig} from '../../config/config.js';
import {chooseDestination, type RestoreDestination, type RestoreTarget} from '../../fleet/restore/destination.js';
import {findResumeObstacle} from '../../fleet/launch/launch.js';
import {reopen} from '../../fleet/restore/reopen.js';
import {withResumePlan} from '../../fleet/restore/candidates.js';
import {shellWord} from '../../platform/shell.js';
import {jumpToPane, findTmuxSessions} from '../../fleet/tmux.js';
import type {FleetSession} from '../../fleet/types.js';
import {candidateJson} from '../../render/json/restore.js';
import {candidateLines, reopeningLines} from '../../render/sessions/restore.js';
import {line} from '../../render/text/line.js';
import {flagValue, usageError, type Invocation} from '../command.js';
import {warnBeforeCleanUp} from '../keeping/clean-up-warning.js';
import {
	note, outputWidth, printJson, printLines,
} from '../output.js';
import {commandToPaste} from './hand-over.js';

const obstacleDescriptions = {expired: 'has expired', 'already-open': 'is already open', 'directory-gone': 'has lost its directory'};

/** Briefs each session, opens it in its own window, then attaches or switches there if we have a terminal. Gives the exit code. */
export async function openWindows(invocation: Invocation, chosen: FleetSession[], passedOn: string[], layout?: string): Promise<number> {
	const isJson = invocation.flags.has('json');
	const sessions = chosen.map(session => withResumePlan(session, passedOn));
	await warnBeforeCleanUp(invocation, sessions, {mayAsk: !isJson && !invocation.flags.has('yes')});
	const briefings = candidateLines(sessions, Date.now(), outputWidth());
	const destination = invocation.isDemo ? undefined : getDestination(invocation, layout);
	if (!destination) {
		note(...briefings);
		return printCommands(invocation, sessions, passedOn);
	}

	await printLines(isJson ? [] : [...briefings, []]);
	const reopenings = await reopen(invocation.profiles, sessions, passedOn, destination);
	await (isJson
		? printJson(reopenings.map(({session, outcome, pane, problem}) => ({...candidateJson(session), outcome, pane, problem})))
		: printLines(reopeningLines(reopenings, outputWidth())));
	const panes = [...reopenings.filter(({outcome}) => outcome === 'opened'), ...reopenings].flatMap(({pane}) => pane ?? []);
	if (panes.length > 0) {
		showPanes(panes, process.stdin.isTTY && process.stdout.isTTY && !isJson);
	}

	return reopenings.some(({outcome}) => outcome === 'failed') ? exitCodes.failed : exitCodes.done;
}

/** Goes to the first pane if there is a terminal to do that in, and otherwise says how to get there. */
function showPanes(panes: string[], canJump: boolean): void {
	const exitCode = canJump ? jumpToPane(panes[0]!) : undefined;
	const commands = exitCode === exitCodes.done ? [] : findTmuxSessions(panes).map(name => `\`tmux attach -t ${shellWord(name)}\``);
	if (commands.length > 0) {
		note(`To see them, run ${commands.join(' or ')}.`);
	}
}

export function getDestination(invocation: Invocation, layout = flagValue(invocation, 'layout')): RestoreDestination | undefined {
	const target = flagValue(invocation, 'in') as RestoreTarget | undefined;
	const withoutTmux = invocation.flags.has('no-tmux');
	if (target === 'tmux' && withoutTmux) {
		throw usageError(invocation, '--in tmux and --no-tmux contradict each other.');
	}

	return chooseDestination({target, layout, withoutTmux});
}

function explainPrinting({isDemo, flags}: Invocation): string {
	if (isDemo) {
		return 'In the demo nothing is launched. These would each run in a tmux window:';
	}

	if (flags.has('in') || flags.has('no-tmux') || readConfig().restoreIn === 'print') {
		return 'Run each of these in a terminal of its own:';
	}

	return 'Nothing was opened: there is no tmux on PATH. Name a terminal with --in, or run each of these in a terminal of its own:';
}

async function printCommands(invocation: Invocation, sessions: FleetSession[], passedOn: string[]): Promise<number> {
	note(explainPrinting(invocation));
	for (const session of sessions) {
		const request = {session, passedOn};
		const obstacle = findResumeObstacle(request);
		if (obstacle) {
			note(`“${session.title}” ${obstacleDescriptions[obstacle.kind]}. See \`ccmuster resume ${session.id}\`.`);
		} else {
			const command = commandToPaste(invocation, request);
			await (invocation.flags.has('json') ? printJson([{...candidateJson(session), outcome: 'printed', command}]) : printLines([line(command)]));
		}
	}

	return exitCodes.done;
}
