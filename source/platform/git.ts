// Runs git in somebody's repository. Its config can name programs and servers, and none of them may be used.
import {spawnSync} from 'node:child_process';
import process from 'node:process';
import {second} from '../basics/time.js';
import {installedProgram} from './shell.js';

/** After a failure, `stdout` is empty and `failure` says why. */
type GitResult = {stdout: string; exitCode?: number; failure?: string};

const timeout = 10 * second;

const safetyFlags = ['--no-pager', '--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null', '-c', 'log.showSignature=false'];

export async function runGit(cwd: string, args: string[], input = ''): Promise<GitResult> {
	const {execa} = await import('execa');
	const {failed, code, timedOut, exitCode, stdout, stderr} = await execa(installedProgram('git'), [...safetyFlags, '-C', cwd, ...args], {
		env: gitEnvironment(), extendEnv: false, input, reject: false, timeout,
	});
	if (!failed) {
		return {stdout};
	}

	const reason = code === 'ENOENT' ? 'git is not installed' : (timedOut ? 'it did not answer in time' : stderr.split('\n')[0]!.replace(/^fatal: /, ''));
	return {stdout: '', exitCode, failure: reason};
}

/** Returns what git printed, or nothing if it failed. */
export function runGitSync(cwd: string, args: string[]): string {
	const {status, stdout} = spawnSync(installedProgram('git'), [...safetyFlags, '-C', cwd, ...args], {
		env: gitEnvironment(), encoding: 'utf8', timeout, maxBuffer: Number.POSITIVE_INFINITY, windowsHide: true,
	});
	return status === 0 ? stdout : '';
}

function gitEnvironment(): NodeJS.ProcessEnv {
	// Inside a git hook, these variables would point git at another repository.
	const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)$)/.test(name));
	// A partial clone fetches what it lacks, through whatever transport its config names.
	return {...Object.fromEntries(inherited), GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none'};
}
