// One supervised run of a session: what a unit calls.
import {setTimeout} from 'node:timers/promises';
import {parseEnv} from 'node:util';
import {describeError, exitCodes, attempt, UserError} from '../../basics/errors.js';
import {readText} from '../../basics/files.js';
import type {Profile} from '../../config/profile.js';
import {second} from '../../basics/time.js';
import {readSession} from '../../catalog/load-session.js';
import {bypassFlag, withPrompt} from '../../claude/launch/flags.js';
import {findClaude} from '../launch/claude-program.js';
import {refuseDeniedDirectory} from '../launch/directory.js';
import {findResumeObstacle, planLaunch, type Launch, type ResumeRequest} from '../launch/launch.js';
import {takeLock} from '../lock.js';
import {putBack, syncPins} from '../pins/pins.js';
import {runClaude} from '../launch/run-claude.js';
import {scanSession} from '../restore/scan-without-index.js';
import type {FleetSession} from '../types.js';
import type {Supervision} from './services.js';
import {lastRunStore, nextRunAt, recordStart, type LastRun, type JobSchedule} from './schedule.js';

type Supervisor = {
	/** The wait before the first retry. It doubles each time. */
	firstDelay: number;
	/** With a schedule, nothing is sent unless the job is due. A run by hand has none. */
	schedule?: JobSchedule;
	onLaunch: (launch: Launch) => void;
	onRetry: (exitCode: number, delay: number, retry: number) => void;
};

export const maximumRetries = 5;
export const defaultRetryDelay = 5 * second;

/** Gives the exit code of the last attempt. */
export async function supervise(profile: Profile, id: string, supervision: Supervision, supervisor: Supervisor): Promise<number> {
	const {firstDelay, schedule, onLaunch, onRetry} = supervisor;
	const isNotDue = () => schedule !== undefined && (nextRunAt(profile, id, schedule) ?? 0) > Date.now();
	if (isNotDue()) {
		return exitCodes.done;
	}

	// A lock is needed because between attempts there is no pid file to show that the session is in use.
	const release = await takeLock(profile, id, second);
	if (!release) {
		throw new UserError('This session is already being run by a service.', 'See `ccmuster service list`.');
	}

	try {
		// Another run may have come and gone while this one waited for the lock.
		if (isNotDue()) {
			return exitCodes.done;
		}

		let run: LastRun | undefined;
		for (let retry = 1; ; retry++) {
			const launch = await prepare(profile, id, supervision);
			// The run is recorded before it starts, so that neither a kill nor a full disk can make the prompt be sent twice.
			run ??= schedule && recordStart(profile, id, schedule);
			onLaunch(launch);
			const {exitCode, wasSignalled} = await runClaude(launch, 'ignore');
			recordEnd(profile, id, run && {...run, exitCode});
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

function recordEnd(profile: Profile, id: string, run: LastRun | undefined): void {
	if (run) {
		attempt(() => lastRunStore(profile).write(id, run));
	}
}

export function readEnvFile(file: string): Record<string, string> {
	try {
		// Node 20 takes an indented comment, a line of spaces or any other stray line for the start of the next name.
		const variables = parseEnv(readText(file).replaceAll(/\r\n?/g, '\n').replaceAll(/^[\t ]+(?=#|$)/gm, '')) as Record<string, string>;
		if (Object.keys(variables).some(name => /\s/.test(name))) {
			throw new Error('one of its lines is not NAME=value');
		}

		return variables;
	} catch (error) {
		throw new UserError(`The env file ${file} cannot be read: ${describeError(error)}.`, 'It should hold lines such as ANTHROPIC_API_KEY=….');
	}
}

export function supervisedRequest(profile: Profile, session: FleetSession, {skipsPermissions, passedOn}: Supervision): ResumeRequest {
	return {session, cwd: session.cwd, claudeDir: profile.spelling, isUnwatched: true, passedOn: [...skipsPermissions ? [bypassFlag] : [], ...passedOn]};
}

/** Checks that the session can run, and plans the launch. It is called before every attempt, since the user may open the session meanwhile. */
async function prepare(profile: Profile, id: string, supervision: Supervision): Promise<Launch> {
	const {prompt, envFile} = supervision;
	syncPins([profile]);
	const found = readSession([profile], id);
	if (!found) {
		throw new UserError(`The transcript of ${id} is gone.`, `Run \`ccmuster service remove ${id}\`.`);
	}

	const session = await scanSession([profile], found);
	if (session.process) {
		throw new UserError(`“${session.title}” is open in process ${session.process.pid}, and with two writers a turn is lost.`, 'Close it there, then start this again.');
	}

	const request = supervisedRequest(profile, session, supervision);
	if (findResumeObstacle(request)) {
		throw new UserError(`The directory of “${session.title}” is gone: ${session.cwd}`, `Bring it back, or run \`ccmuster service remove ${id}\`.`);
	}

	const launch = planLaunch(request);
	const credentials = envFile === undefined ? {} : readEnvFile(envFile);
	findClaude();
	refuseDeniedDirectory(launch.cwd);
	putBack(profile, session);
	return {...launch, args: withPrompt(launch.args, prompt), environment: {...credentials, ...launch.environment}};
}
