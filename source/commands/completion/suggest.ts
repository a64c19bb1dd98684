// What may come next on a command line, going by the table of commands.
import {parseArguments} from '../arguments.js';
import type {Arguments, CommandTable, Completion, Flag} from '../command.js';
import type {TypedLine} from './typed-line.js';

export type CompletionCandidate = {value: string; description?: string};

/** Either a fixed list of `candidates`, or the kind of thing that `completes` the word and is still to be looked up. */
type Suggestions = {parsed: Arguments; candidates?: CompletionCandidate[]; completes?: Completion};

export function suggestCompletions({before, current}: TypedLine, table: CommandTable): Suggestions {
	if (before.includes('--')) {
		return {parsed: parseArguments(before, table)};
	}

	// The last flag is left out of the parse, because it may still lack its value, as in `ccmuster show --format <tab>`.
	const lastFlag = /^--([^=]+)$/.exec(before.at(-1) ?? '')?.[1];
	const parsed = parseArguments(lastFlag === undefined ? before : before.slice(0, -1), table);
	const flags = new Map(Object.entries({...parsed.command.flags, ...table.globalFlags}));
	const flagAwaitingValue = flags.get(lastFlag ?? '');
	if (flagAwaitingValue?.value !== undefined) {
		return suggestFlagValues(parsed, flagAwaitingValue, '');
	}

	const [prefix = '', name = ''] = /^--([^=]+)=/.exec(current) ?? [];
	if (prefix !== '') {
		return suggestFlagValues(parsed, flags.get(name), prefix);
	}

	return current.startsWith('-')
		? {parsed, candidates: [...flags].map(([name, {description}]) => ({value: `--${name}`, description}))}
		: suggestOperands(parseArguments(before, table));
}

function suggestFlagValues(parsed: Arguments, flag: Flag | undefined, prefix: string): Suggestions {
	return {parsed, candidates: flag?.choices?.map(choice => ({value: prefix + choice})), completes: flag?.completes};
}

function suggestOperands(parsed: Arguments): Suggestions {
	const {table: {commands, picker}, command, words} = parsed;
	if (words.length === 0 && command === picker) {
		const candidates = commands.flatMap(({name, aliases = [], summary}) => [name, ...aliases].map(value => ({value, description: summary})));
		return {parsed, candidates};
	}

	return words.length === 0 && command.subcommands
		? {parsed, candidates: Object.entries(command.subcommands).map(([value, description]) => ({value, description}))}
		: {parsed, completes: command.completes};
}
