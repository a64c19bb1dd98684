// `service install`: the unit that restores at login.
import {UserError, exitCodes} from '../../basics/errors.js';
import {formatPath} from '../../basics/wording.js';
import {readSettings, userSettingsPath} from '../../claude/state/settings.js';
import {readConfig} from '../../config/config.js';
import type {Profile} from '../../config/profile.js';
import {ourHooks} from '../../fleet/hooks/command.js';
import {installHooks} from '../../fleet/hooks/install.js';
import {claudeProgram} from '../../fleet/launch/claude-program.js';
import {
	chooseDestination, describeDestination, type RestoreDestination, type RestoreTarget,
} from '../../fleet/restore/destination.js';
import {installUnit} from '../../fleet/services/install.js';
import {enableLingerCommand, isKilledAtLogout, logoutWarning} from '../../fleet/services/linger.js';
import {restoreKey} from '../../fleet/services/services.js';
import {restoreUnit} from '../../fleet/services/unit-plans.js';
import {terminals} from '../../fleet/terminals/terminals.js';
import {system} from '../../platform/current.js';
import {flagValue, type Invocation} from '../command.js';
import {canAsk, note, warn} from '../output.js';
import {confirm} from './answer.js';
import {describeChange, warnIfHooksAreOff, warnOfUnstablePaths} from './hooks.js';
import {getServiceManager} from './service-flags.js';
import {
	isOnlyPrinted, printUnit, reportInstallation, warnOfMissing,
} from './service-report.js';

export async function install(invocation: Invocation): Promise<number> {
	const {profiles} = invocation;
	const destination = chooseLoginDestination(invocation);
	const needsDesktop = !('layout' in destination);
	const unit = restoreUnit(profiles, destinationFlags(invocation, destination), needsDesktop);
	if (isOnlyPrinted(invocation)) {
		return printUnit(invocation, unit);
	}

	warnOfMissing(claudeProgram(), ...needsDesktop ? [] : ['tmux']);
	warnOfUnstablePaths('cli');
	const service = {platform: getServiceManager(invocation), title: 'Restore at login', needs: [], needsDesktop};
	const installation = await installUnit(profiles[0]!, restoreKey, unit, service);
	const mayDieAtLogout = isKilledAtLogout(service);
	await reportInstallation(
		invocation,
		unit,
		installation,
		`At each login, interrupted sessions will open ${describeDestination(destination)}.`,
		mayDieAtLogout && `${logoutWarning} To prevent that, and to restore at boot, run \`${enableLingerCommand.join(' ')}\`.`,
	);
	if (mayDieAtLogout) {
		await offerLinger(invocation);
	} else if (service.platform === 'launchd') {
		explainConsent(destination);
	}

	for (const profile of profiles) {
		await offerHooks(invocation, profile);
	}

	return exitCodes.done;
}

/** At login nobody reads printed commands, so where a restore would print them, a Mac uses Terminal and any other system asks for tmux. */
function chooseLoginDestination(invocation: Invocation): RestoreDestination {
	const target = flagValue(invocation, 'in') as RestoreTarget | undefined;
	const destination = chooseDestination({target, isAtTerminal: true}) ?? (system.hasAppleScript ? {terminal: 'terminal-app'} : {layout: 'single'});
	if ('terminal' in destination && terminals[destination.terminal].needsOpenWindow) {
		const {name} = terminals[destination.terminal];
		throw new UserError(`${name} cannot be opened by a service at login.`, `Choose another with --in, or run \`ccmuster restore\` from inside ${name}.`);
	}

	return destination;
}

/** A unit runs in no terminal, so it must be told which one. What it can work out for itself is left to the configuration. */
function destinationFlags({flags}: Invocation, destination: RestoreDestination): string[] {
	if ('terminal' in destination) {
		return ['--in', destination.terminal];
	}

	if ('openCommand' in destination) {
		return ['--no-tmux'];
	}

	return flags.has('in') || readConfig().restoreIn === 'print' ? ['--in', 'tmux'] : [];
}

async function offerLinger({flags}: Invocation): Promise<void> {
	if (flags.has('json')) {
		warn(`${logoutWarning} Run \`${enableLingerCommand.join(' ')}\`.`);
	} else if (canAsk() && await confirm('Turn linger on now?')) {
		const {execa} = await import('execa');
		const [program, ...args] = enableLingerCommand;
		// It may ask for a password.
		const {failed} = await execa(program!, args, {stdio: 'inherit', reject: false});
		note(failed ? `Linger is still off. Try \`sudo ${enableLingerCommand.join(' ')} $USER\`.` : 'Linger is on.');
	}
}

/** What macOS asks the user before it lets a launch agent do its work. */
function explainConsent(destination: RestoreDestination): void {
	const {privacyProtection} = system;
	if ('terminal' in destination) {
		note(`At the first login, macOS may ask whether Node can control ${terminals[destination.terminal].name}. Allow it, or the sessions stay closed.`);
	} else if (privacyProtection) {
		note(`macOS keeps what starts at login out of ${privacyProtection.folders.join(', ')}. If a session works there: ${privacyProtection.advice}.`);
	}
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
