// `service add`: a unit that sends a session a prompt.
import {UserError} from '../../basics/errors.js';
import {statIfExists} from '../../basics/files.js';
import {formatPath} from '../../basics/wording.js';
import {claudeProgram} from '../../fleet/launch/claude-program.js';
import {isPrivacyProtected} from '../../fleet/launch/directory.js';
import {findResumeObstacle, planReplay, type ResumeRequest} from '../../fleet/launch/launch.js';
import {pin, pinStore} from '../../fleet/pins/pins.js';
import {installUnit} from '../../fleet/services/install.js';
import {enableLingerCommand, isLingering} from '../../fleet/services/linger.js';
import {serviceStore, type Supervision} from '../../fleet/services/services.js';
import {readEnvFile, supervisedRequest} from '../../fleet/services/supervise.js';
import {sessionUnit} from '../../fleet/services/unit-plans.js';
import {describeSessions, findProfile} from '../../fleet/status/fleet.js';
import {system} from '../../platform/current.js';
import {replayLines} from '../../render/sessions/launch.js';
import {formatDuration} from '../../render/text/format.js';
import {flagValue, type Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {note, warn} from '../output.js';
import {warnOfUnstablePaths} from './hooks.js';
import {flagDuration, getServiceManager, getSupervision} from './service-flags.js';
import {
	isOnlyPrinted, printUnit, reportInstallation, warnOfMissing,
} from './service-report.js';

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
	const stopsAtLogout = getServiceManager(invocation) === 'systemd' && !isLingering();
	const lingerAdvice = `It runs only while you are logged in. To run it from boot, and after a logout, run \`${enableLingerCommand.join(' ')}\`.`;
	return reportInstallation(invocation, unit, installation, stopsAtLogout && lingerAdvice);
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

	if (request.cwd !== undefined && isPrivacyProtected(request.cwd)) {
		warn(`macOS keeps services out of ${formatPath(request.cwd)} until you allow it. ${system.privacyProtection!.advice}.`);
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
