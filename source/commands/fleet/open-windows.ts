import process from 'node:process';
import {exitCodes} from '../../basics/errors.js';
import {chooseDestination, type RestoreDestination} from '../../fleet/restore/destination.js';
import {findResumeObstacle} from '../../fleet/launch/launch.js';
import {reopen} from '../../fleet/restore/reopen.js';
import {withResumePlan} from '../../fleet/restore/candidates.js';
import {shellWord} from '../../platform/shell.js';
import {jumpToPane, findTmuxSessions} from '../../fleet/tmux.js';
import type {FleetSession} from '../../fleet/types.js';
import {candidateJson} from '../../render/json/restore.js';
import {candidateLines, reopeningLines} from '../../render/sessions/restore.js';
import {line} from '../../render/text/line.js';
import {flagValue, type Invocation} from '../command.js';
import {
	note, outputWidth, printJson, printLines,
} from '../output.js';
import {commandToPaste} from './hand-over.js';

const obstacleDescriptions = {expired: 'has expired', 'already-open': 'is already open', 'directory-gone': 'has lost its directory'};

/** Briefs each session, opens it in its own window, then attaches or switches there if we have a terminal. Gives the exit code. */
export async function openWindows(invocation: Invocation, chosen: FleetSession[], passedOn: string[], layout?: string): Promise<number> {
	const isJson = invocation.flags.has('json');
	const sessions = chosen.map(session => withResumePlan(session, passedOn));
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
		: printLines(reopenings.flatMap(reopening => reopeningLines(reopening, outputWidth()))));
	const panes = [...reopenings.filter(({outcome}) => outcome === 'opened'), ...reopenings].flatMap(({pane}) => pane ?? []);
	const canJump = process.stdin.isTTY && process.stdout.isTTY && !isJson;
	if (panes.length > 0 && !(canJump && jumpToPane(panes[0]!) === exitCodes.done)) {
		note(`To see them, run ${findTmuxSessions(panes).map(name => `\`tmux attach -t ${shellWord(name)}\``).join(' or ')}.`);
	}

	return reopenings.some(({outcome}) => outcome === 'failed') ? exitCodes.failed : exitCodes.done;
}

export function getDestination(invocation: Invocation, layout = flagValue(invocation, 'layout')): RestoreDestination | undefined {
	return chooseDestination({layout, withoutTmux: invocation.flags.has('no-tmux')});
}

async function printCommands(invocation: Invocation, sessions: FleetSession[], passedOn: string[]): Promise<number> {
	const advice = 'Run each of these in a terminal of its own, or set openCommand in the configuration:';
	note(invocation.isDemo
		? 'In the demo nothing is launched. These would each run in a tmux window:'
		: `${invocation.flags.has('no-tmux') ? '' : 'There is no tmux on PATH. '}${advice}`);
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
