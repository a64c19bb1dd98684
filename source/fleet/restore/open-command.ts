// Opens a window through the `openCommand` of the configuration, for people who do not use tmux.
import process from 'node:process';
import {describeError} from '../../basics/errors.js';
import {shellCommand, type Launch} from '../launch/launch.js';

/** `problem` is set once the command has failed. Some end as soon as the window is open, and some only when it closes. */
export type OpenCommandRun = {problem?: string};

export async function runOpenCommand(template: string[], launch: Launch): Promise<OpenCommandRun> {
	const {execa} = await import('execa');
	const [program, ...args] = template.flatMap(word => expand(word, launch));
	const opener: OpenCommandRun = {};
	const child = execa(program!, args, {
		cwd: launch.cwd, env: {...launch.environment, PWD: launch.cwd}, stdio: 'ignore', detached: true, cleanup: false, reject: false,
	});
	child.unref();
	child.once('error', error => {
		opener.problem = `openCommand could not start ${program}: ${describeError(error)}`;
	});
	child.once('exit', exitCode => {
		opener.problem = exitCode === 0 ? undefined : `openCommand failed: ${program} ended with ${exitCode === null ? 'a signal' : `exit code ${exitCode}`}`;
	});
	return opener;
}

/** By itself `{command}` becomes the program and its arguments. Inside a longer word it becomes a quoted command line. */
function expand(word: string, launch: Launch): string[] {
	// A terminal that is already running starts the window, in an environment of its own.
	const environment = {CLAUDE_CONFIG_DIR: process.env.CLAUDE_CONFIG_DIR, ...launch.environment};
	const commandLine = shellCommand({...launch, environment}, true);
	if (word !== '{command}') {
		return [word.replaceAll(/{cwd}|{command}/g, field => field === '{cwd}' ? launch.cwd : commandLine)];
	}

	const assigned = environment.CLAUDE_CONFIG_DIR ? ['env', `CLAUDE_CONFIG_DIR=${environment.CLAUDE_CONFIG_DIR}`] : [];
	return launch.before ? ['/bin/sh', '-c', commandLine] : [...assigned, launch.program, ...launch.args];
}
