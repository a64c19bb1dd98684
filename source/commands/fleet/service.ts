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

	return subcommand.run(invocation, reference);
}
