// One supervised run of a session: what a unit calls.
import {setTimeout} from 'node:timers/promises';
import {parseEnv} from 'node:util';
import {UserError, reasonFor} from '../basics/errors.js';
import {readText} from '../basics/files.js';
import type {Profile} from '../basics/profile.js';
import {second} from '../basics/time.js';
import {readSession} from '../catalog/session.js';
import {bypassFlag, withPrompt} from '../claude/launch-flags.js';
import {launchFor, obstacleTo, type Launch} from './launch.js';
import {takeLock} from './lock.js';
import {putBack, syncPins} from './pins.js';
import {runClaude} from './run-claude.js';
import type {Supervision} from './services.js';
import {surveySession} from './survey.js';

export type Supervisor = {
	/** The wait before the first retry. It doubles each time. */
	firstDelay: number;
	onLaunch: (launch: Launch) => void;
	onRetry: (exitCode: number, delay: number, retry: number) => void;
};

export const maximumRetries = 5;
export const defaultRetryDelay = 5 * second;

/** Gives the exit code of the last attempt. */
export async function supervise(profile: Profile, id: string, supervision: Supervision, {firstDelay, onLaunch, onRetry}: Supervisor): Promise<number> {
	// Between attempts there is no pid file to show that the session is taken.
	const release = await takeLock(profile, id, second);
	if (!release) {
		throw new UserError('This session is already being run by a service.', 'See `ccmuster service list`.');
	}

	try {
		for (let retry = 1; ; retry++) {
			const launch = await prepare(profile, id, supervision);
			onLaunch(launch);
			const {exitCode, wasSignalled} = await runClaude(launch, 'ignore');
			syncPins([profile]);
			if (exitCode === 0 || wasSignalled || retry > maximumRetries) {
				return exitCode;
			}

			const delay = firstDelay * (2 ** (retry - 1));
			onRetry(exitCode, delay, retry);
			await setTimeout(delay);
		}
	} finally {
		release();
	}
}

export function readEnvFile(file: string): Record<string, string> {
	try {
		return parseEnv(readText(file)) as Record<string, string>;
	} catch (error) {
		throw new UserError(`The env file ${file} cannot be read: ${reasonFor(error)}.`, 'It should hold lines such as ANTHROPIC_API_KEY=….');
	}
}

// Before every attempt, since the user may open the session while we wait.
async function prepare(profile: Profile, id: string, {prompt, envFile, skipsPermissions, passedOn}: Supervision): Promise<Launch> {
	const found = readSession([profile], id);
	if (!found) {
		throw new UserError(`The transcript of ${id} is gone.`, `Run \`ccmuster service remove ${id}\`.`);
	}

	const session = await surveySession([profile], found);
	if (session.process) {
		throw new UserError(`“${session.title}” is open in process ${session.process.pid}, and with two writers a turn is lost.`, 'Close it there, then start this again.');
	}

	const request = {session, cwd: session.cwd, passedOn: [...skipsPermissions ? [bypassFlag] : [], ...passedOn]};
	if (obstacleTo(request)) {
		throw new UserError(`The directory of “${session.title}” is gone: ${session.cwd}`, `Bring it back, or run \`ccmuster service remove ${id}\`.`);
	}

	const launch = launchFor(request);
	const credentials = envFile === undefined ? {} : readEnvFile(envFile);
	putBack(profile, session);
	return {...launch, args: withPrompt(launch.args, prompt), environment: {...credentials, ...launch.environment}};
}
