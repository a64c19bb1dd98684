// `service install` and `service add`.
import {readConfig} from '../../config/config.js';
import {UserError, exitCodes} from '../../basics/errors.js';
import {statIfExists} from '../../basics/files.js';
import type {Profile} from '../../config/profile.js';
import {readSettings, userSettingsPath} from '../../claude/state/settings.js';
import {ourHooks} from '../../fleet/hooks/command.js';
import {installHooks} from '../../fleet/hooks/install.js';
import {claudeProgram, findResumeObstacle, planReplay, type ResumeRequest} from '../../fleet/launch/launch.js';
import {pin, pinStore} from '../../fleet/pins/pins.js';
import {restoreKey, serviceStore, type Supervision} from '../../fleet/services/services.js';
import {findProgram} from '../../platform/shell.js';
import {describeSessions, findProfile} from '../../fleet/status/fleet.js';
import {readEnvFile, supervisedRequest} from '../../fleet/services/supervise.js';
import {installUnit, managers, type Installation} from '../../fleet/services/install.js';
import {restoreUnit, sessionUnit} from '../../fleet/services/unit-plans.js';
import type {Unit} from '../../fleet/services/unit.js';
import {formatDuration, formatPath} from '../../render/text/format.js';
import {replayLines} from '../../render/sessions/launch.js';
import {installationLines} from '../../render/sessions/services.js';
import {printable} from '../../render/text/line.js';
import {flagValue, type Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {
	canAsk, note, printJson, printText, warn,
} from '../output.js';
import {printOutcome, confirm} from './answer.js';
import {describeChange, warnIfHooksAreOff, warnOfUnstablePaths} from './hooks.js';
import {flagDuration, getServiceManager, getSupervision} from './service-flags.js';

export async function install(invocation: Invocation): Promise<number> {
	const {profiles} = invocation;
	const unit = restoreUnit(profiles);
	if (isOnlyPrinted(invocation)) {
		return printUnit(invocation, unit);
	}

	warnOfMissing(claudeProgram(), ...readConfig().openCommand ? [] : ['tmux']);
	warnOfUnstablePaths('cli');
	const installation = await installUnit(profiles[0]!, restoreKey, unit, {platform: getServiceManager(invocation), title: 'Restore at login', needs: []});
	await report(invocation, unit, installation);
	for (const profile of profiles) {
		await offerHooks(invocation, profile);
	}

	return exitCodes.done;
}

export async function add(invocation: Invocation, reference: string): Promise<number> {
	const supervision = getSupervision(invocation);
	const every = flagDuration(invocation, 'every', '1m');
	const session = await findSession(invocation, reference);
	const profile = findProfile(invocation.profiles, session);
	if (session.path === undefined) {
		throw new UserError(`“${session.title}” has expired, so it cannot be resumed.`, 'Start a new session for this job, and supervise that.');
	}

	const unit = sessionUnit(profile, session, supervision, flagValue(invocation, 'every'));
	explain(supervisedRequest(profile, describeSessions([profile], [session])[0]!, supervision), every);
	if (isOnlyPrinted(invocation)) {
		return printUnit(invocation, unit);
	}

	warnOfMissing(claudeProgram());
	warnOfUnstablePaths('cli');
	checkEnvFile(supervision);
	serviceStore(profile).protect(session.id);
	const earlierPin = pinStore(profile).read(session.id);
	const ownsPin = serviceStore(profile).read(session.id)?.ownsPin ?? !earlierPin;
	pin(profile, session, earlierPin?.isAlwaysRestored);
	const needs = [session.cwd, supervision.envFile].filter(file => file !== undefined);
	const installation = await installUnit(profile, session.id, unit, {
		platform: getServiceManager(invocation), title: session.title, needs, every, supervision, ownsPin,
	});
	note(`“${session.title}” is pinned, and \`restore\` leaves it alone.`);
	return report(invocation, unit, installation);
}

/** Says what the service will do and what would stop it. The first run starts at once, and reports problems only to its log. */
function explain(request: ResumeRequest, every: number | undefined): void {
	const when = every === undefined ? 'at each login' : `every ${formatDuration(every)}`;
	note(`The prompt is sent now, then ${when}, and again on a retry. Each run costs tokens.`, ...replayLines(planReplay(request)));
	if (request.session.process) {
		warn('The session is open, and nothing is sent while it is.');
	} else if (findResumeObstacle(request)) {
		warn('Its directory is gone, and nothing is sent until it is back.');
	}

	if (request.passedOn.some(argument => /skip-permissions|bypassPermissions/.test(argument))) {
		warn('It will run any command unasked and unwatched, with every credential that you can read. Do this only in a sandbox or container.');
	}
}

function checkEnvFile({envFile}: Supervision): void {
	if (envFile !== undefined) {
		readEnvFile(envFile);
		if ((statIfExists(envFile)!.mode & 0o044) !== 0) {
			warn(`Other users can read ${envFile}. Give it mode 600.`);
		}
	}
}

function warnOfMissing(...programs: string[]): void {
	for (const program of programs.filter(name => findProgram(name) === undefined)) {
		warn(`${program} was not found, and the unit needs it. Install it, then run this again.`);
	}
}

function isOnlyPrinted({flags, isDemo}: Invocation): boolean {
	return flags.has('print') || isDemo;
}

/** Only the text goes to stdout, so that it can be saved. */
async function printUnit(invocation: Invocation, unit: Unit): Promise<number> {
	const files = managers[getServiceManager(invocation)].filesFor(unit);
	if (invocation.flags.has('json')) {
		await printJson(files);
	} else {
		for (const {path, text} of files) {
			note(`# ${path}`);
			await printText([printable(text)]);
		}
	}

	return exitCodes.done;
}

async function report(invocation: Invocation, {name}: Unit, installation: Installation): Promise<number> {
	const {files, log, pending} = installation;
	return printOutcome(
		invocation,
		{
			unit: name, files, log, enabled: !pending, pending: pending?.commands,
		},
		...installationLines(installation),
		getServiceManager(invocation) === 'systemd' && 'It starts at login. To start it at boot instead, run `loginctl enable-linger`.',
	);
}

async function offerHooks({flags}: Invocation, profile: Profile): Promise<void> {
	if (readSettings(profile.claudeDir).some(({values}) => ourHooks(values).length > 0) && !flags.has('hooks')) {
		return;
	}

	const purpose = 'Hooks tell a deliberate quit from a shutdown, and record launch flags.';
	if (flags.has('hooks') || (canAsk() && await confirm(`${purpose} Add them too?`))) {
		note(describeChange(true, installHooks(profile), formatPath(userSettingsPath(profile.claudeDir))));
		warnIfHooksAreOff(profile);
	} else if (!canAsk()) {
		note(`${purpose} To add them, run \`ccmuster hooks install\`.`);
	}
}
