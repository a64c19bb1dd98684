import {UserError} from '../../basics/errors.js';
import {refuseWindowsClaudeDir} from '../../claude/windows-directory.js';
import {system} from '../../platform/current.js';
import {usageError, type Invocation} from '../command.js';
import {getSubcommand} from './answer.js';
import {add} from './service-add.js';
import {install} from './service-login.js';
import {list, remove, runSupervised} from './service-manage.js';

const supervisionFlags = ['prompt', 'env-file', 'dangerously-skip-permissions'];

const subcommands: Record<string, {run: (invocation: Invocation, reference: string) => Promise<number>; flags: string[]; takesSession?: boolean}> = {
	install: {run: install, flags: ['print', 'platform', 'hooks', 'in']},
	add: {run: add, flags: ['print', 'platform', 'every', ...supervisionFlags], takesSession: true},
	run: {run: runSupervised, flags: ['retry-delay', 'every', ...supervisionFlags], takesSession: true},
	list: {run: list, flags: []},
	remove: {run: remove, flags: [], takesSession: true},
};

export async function run(invocation: Invocation): Promise<number> {
	const name = getSubcommand(invocation);
	const subcommand = subcommands[name]!;
	const reference = invocation.words.slice(1).join(' ');
	// Ignoring another subcommand's flag would do harm: `service remove --print` must not remove anything.
	const stray = Object.keys(invocation.command.flags).find(flag => invocation.flags.has(flag) && flag !== 'json' && !subcommand.flags.includes(flag));
	if (stray !== undefined) {
		throw usageError({...invocation, words: []}, `service ${name} does not take --${stray}.`);
	}

	if (reference !== '' && !subcommand.takesSession) {
		throw usageError(invocation, `service ${name} takes no session.`);
	}

	if (name === 'install' || name === 'add') {
		refuseWindows(invocation, name);
	}

	return subcommand.run(invocation, reference);
}

function refuseWindows({profiles}: Invocation, name: 'install' | 'add'): void {
	if (system.serviceManager === undefined) {
		const command = name === 'install' ? 'ccmuster restore --yes --in windows-terminal` at log on' : 'ccmuster service run <session> --prompt "…"` on your schedule';
		throw new UserError('Services need systemd or launchd, which Windows does not have.', `Have Task Scheduler run \`${command}.`);
	}

	for (const {claudeDir} of profiles) {
		refuseWindowsClaudeDir(claudeDir, 'a service of WSL’s does not start with Windows');
	}
}
