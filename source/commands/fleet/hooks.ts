import {exitCodes} from '../../basics/errors.js';
import {formatPath} from '../../basics/wording.js';
import type {Profile} from '../../config/profile.js';
import {hooksDisabledBy, userSettingsPath} from '../../claude/state/settings.js';
import {formatHook, hookCommand} from '../../fleet/hooks/command.js';
import {installHooks, removeHooks} from '../../fleet/hooks/install.js';
import {unstablePaths} from '../../fleet/launch/stable-paths.js';
import {usageError, type Invocation} from '../command.js';
import {warn} from '../output.js';
import {printOutcome, getSubcommand} from './answer.js';

export async function run(invocation: Invocation): Promise<number> {
	const isInstall = getSubcommand(invocation) === 'install';
	if (invocation.words.length > 1) {
		throw usageError(invocation, `hooks ${invocation.words[0]} takes no more words.`);
	}

	for (const profile of invocation.profiles) {
		const path = userSettingsPath(profile.claudeDir);
		const changed = !invocation.isDemo && (isInstall ? installHooks(profile) : removeHooks(profile));
		const sentence = invocation.isDemo
			? `In the demo no settings are changed. The hook is: ${formatHook(hookCommand(profile))}`
			: describeChange(isInstall, changed, formatPath(path));
		await printOutcome(invocation, {path, installed: isInstall && !invocation.isDemo, changed}, sentence);
		if (isInstall) {
			warnIfHooksAreOff(profile);
		}
	}

	if (isInstall && !invocation.isDemo) {
		warnOfUnstablePaths('hook');
	}

	return exitCodes.done;
}

export function warnIfHooksAreOff({claudeDir}: Profile): void {
	const disabler = hooksDisabledBy(claudeDir);
	if (disabler) {
		warn(`they will not run while ${formatPath(disabler.path)} sets ${disabler.setting}.`);
	}
}

export function warnOfUnstablePaths(script: 'cli' | 'hook'): void {
	for (const file of unstablePaths(script)) {
		warn(`this runs ${formatPath(file)}, which an upgrade or a cleared cache may remove. If so, run this again: \`ccmuster doctor\` says when.`);
	}
}

export function describeChange(isInstall: boolean, changed: boolean, file: string): string {
	if (isInstall) {
		return changed ? `Added SessionStart and SessionEnd hooks to ${file}. Sessions opened from now on are tracked exactly.` : `The hooks are already in ${file}.`;
	}

	return changed ? `Removed the hooks from ${file}.` : `There are no ccmuster hooks in ${file}.`;
}
