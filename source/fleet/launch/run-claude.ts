import os from 'node:os';
import process from 'node:process';
import {setImmediate} from 'node:timers/promises';
import {UserError} from '../../basics/errors.js';
import {system} from '../../platform/current.js';
import {findClaude} from './claude-program.js';
import {refuseDeniedDirectory} from './directory.js';
import type {Launch} from './launch.js';

export type ClaudeExit = {exitCode: number; wasSignalled: boolean};

/** Runs Claude Code on our own streams until it ends. `wasSignalled` says that we were told to stop meanwhile. */
export async function runClaude(launch: Launch, stdin: 'inherit' | 'ignore' = 'inherit'): Promise<ClaudeExit> {
	const first = launch.before && await runOnce({...launch, args: launch.before}, stdin);
	return first && first.exitCode !== 0 ? first : runOnce(launch, stdin);
}

async function runOnce({program: name, args, cwd, environment}: Launch, stdin: 'inherit' | 'ignore'): Promise<ClaudeExit> {
	const program = findClaude(name);
	refuseDeniedDirectory(cwd);
	const {execa} = await import('execa');
	// Node stops reading stdin only on the next turn of the event loop. Until then it could take a key meant for Claude Code.
	if (stdin === 'inherit') {
		process.stdin.pause();
		await setImmediate();
	}

	const claude = execa(program, args, {
		cwd, env: {...environment, PWD: cwd}, stdio: [stdin, 'inherit', 'inherit'], reject: false, cleanup: false, forceKillAfterDelay: false,
	});
	let wasSignalled = false;
	const onSignal = (signal: NodeJS.Signals) => {
		wasSignalled = true;
		// The terminal sends these two to Claude Code as well, as Windows does every one, and it decides what they mean.
		if (signal !== 'SIGINT' && signal !== 'SIGQUIT' && system.isUnix) {
			claude.kill(signal);
		}
	};

	const signals = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const;
	for (const signal of signals) {
		process.on(signal, onSignal);
	}

	const {exitCode, signal, originalMessage} = await claude;
	for (const signal of signals) {
		process.off(signal, onSignal);
	}

	if (exitCode === undefined && signal === undefined) {
		throw new UserError(`${program} could not be started in ${cwd}: ${originalMessage}`, 'Check that it runs there by itself.');
	}

	return {exitCode: exitCode ?? 128 + os.constants.signals[signal!], wasSignalled};
}
