import process from 'node:process';
import {exitCodes} from '../basics/errors.js';
import {launchFor, obstacleTo} from '../fleet/launch.js';
import {reopen} from '../fleet/reopen.js';
import {findProgram} from '../fleet/shell.js';
import {jumpToPane} from '../fleet/tmux.js';
import type {FleetSession} from '../fleet/types.js';
import {tmuxSession} from '../fleet/windows.js';
import {replayLines} from '../render/launch.js';
import {candidateJson, reopeningLines} from '../render/restore.js';
import {line} from '../render/text.js';
import type {Invocation} from './command.js';
import {commandToPaste} from './hand-over.js';
import {
	note, outputWidth, printJson, printLines,
} from './output.js';

const obstacleWords = {expired: 'has expired', 'already-open': 'is already open', 'directory-gone': 'has lost its directory'};

/** Opens each session in its own window, then attaches or switches there if we have a terminal. Gives the exit code. */
export async function openInTmux(invocation: Invocation, sessions: FleetSession[], passedOn: string[]): Promise<number> {
	if (invocation.isDemo || findProgram('tmux') === undefined) {
		return printCommands(invocation, sessions, passedOn);
	}

	const reopenings = await reopen(invocation.profiles, sessions, passedOn);
	const isJson = invocation.flags.has('json');
	await (isJson
		? printJson(reopenings.map(({session, outcome, pane, problem}) => ({...candidateJson(session), outcome, pane, problem})))
		: printLines(reopenings.flatMap(reopening => reopeningLines(reopening, outputWidth()))));
	const {pane} = reopenings.find(({outcome}) => outcome === 'opened') ?? reopenings.find(({pane}) => pane !== undefined) ?? {};
	const canJump = process.stdin.isTTY && process.stdout.isTTY && !isJson;
	if (pane !== undefined && !(canJump && jumpToPane(pane) === exitCodes.done)) {
		note(`To see them, run \`tmux attach -t ${tmuxSession}\`.`);
	}

	return reopenings.some(({outcome}) => outcome === 'failed') ? exitCodes.failed : exitCodes.done;
}

async function printCommands(invocation: Invocation, sessions: FleetSession[], passedOn: string[]): Promise<number> {
	note(invocation.isDemo ? 'In the demo nothing is launched. These would each run in a tmux window:' : 'There is no tmux on PATH. Run each of these in a terminal of its own:');
	for (const session of sessions) {
		const request = {session, passedOn};
		const obstacle = obstacleTo(request);
		if (obstacle) {
			note(`“${session.title}” ${obstacleWords[obstacle.kind]}. See \`ccmuster resume ${session.id}\`.`);
		} else {
			const command = commandToPaste(invocation, request);
			await (invocation.flags.has('json') ? printJson([{...candidateJson(session), outcome: 'printed', command}]) : printLines([line(command)]));
			note(...replayLines(launchFor(request)));
		}
	}

	return exitCodes.done;
}
