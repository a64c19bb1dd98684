import {UserError} from '../basics/errors.js';
import type {Profile} from '../config/profile.js';

/** What a shell should offer for a value. */
export type Completion = 'session' | 'agent' | 'directory' | 'file';

export type Flag = {
	description: string;
	/** The placeholder of its value, such as `N`. A flag without one is a switch. */
	value?: string;
	choices?: string[];
	completes?: Completion;
};

/** Parsing, help and shell completion all read these records. */
export type Command = {
	name: string;
	aliases?: string[];
	/** What follows the name in the usage line. */
	operands: string;
	summary: string;
	/** Paragraphs for its `--help`. */
	details?: string[];
	subcommands?: Record<string, string>;
	completes?: Completion;
	flags: Record<string, Flag>;
	/** Whether what follows `--` is for Claude Code. Otherwise it is more words. */
	passesOn?: boolean;
	examples: Array<[command: string, purpose: string]>;
	/** Imports the command's module, whose `run` returns the exit code. */
	load: () => Promise<{run: (invocation: Invocation) => Promise<number>}>;
};

export type CommandTable = {commands: Command[]; picker: Command; globalFlags: Record<string, Flag>};

export type Arguments = {
	/** The commands and flags that these arguments were parsed with. */
	table: CommandTable;
	command: Command;
	words: string[];
	/** What followed `--`, for Claude Code. */
	passedOn: string[];
	/** Each flag's values in order, by its name without dashes. */
	flags: Map<string, string[]>;
};

export type Invocation = Arguments & {
	profiles: Profile[];
	/** In the demo, whatever would launch or install only prints. */
	isDemo: boolean;
};

export const jsonFlag = {json: {description: 'Print JSON, one object per line'}};

export function flagValue({flags}: Arguments, name: string): string | undefined {
	return flags.get(name)?.at(-1);
}

export function flagCount(invocation: Arguments, name: string): number | undefined {
	const value = flagValue(invocation, name);
	if (value !== undefined && !/^0*[1-9]\d*$/.test(value)) {
		throw usageError(invocation, `--${name} takes a whole number above 0, not “${value}”.`);
	}

	return value === undefined ? undefined : Number(value);
}

/** An error that points to the command's help. The user may have meant a search, as in `ccmuster restore the backup`, so it also says how to do that. */
export function usageError({command, words}: Pick<Arguments, 'command' | 'words'>, message: string): UserError {
	const help = command.name === '' ? 'See `ccmuster --help-all`.' : `See \`ccmuster ${command.name} --help\`.`;
	const query = [command.name, ...words].join(' ').replaceAll('\'', '');
	const mayBeQuery = command.name !== '' && words.length > 0;
	return new UserError(message, mayBeQuery ? `${help} To search for these words, run \`ccmuster --query '${query}'\`.` : help);
}
