// What may come next on a command line, going by the table of commands.
import {parseArguments} from '../arguments.js';
import type {Arguments, CommandTable, Completion, Flag} from '../command.js';
import type {TypedLine} from './typed-line.js';

export type CompletionCandidate = {value: string; description?: string};

/** Fixed `candidates`, or a kind of thing to look up. */
type Offer = {parsed: Arguments; candidates?: CompletionCandidate[]; completes?: Completion};

export function offerFor({before, current}: TypedLine, table: CommandTable): Offer {
	if (before.includes('--')) {
		return {parsed: parseArguments(before, table)};
	}

	// A flag that still lacks its value would not parse.
	const lastFlag = /^--([^=]+)$/.exec(before.at(-1) ?? '')?.[1];
	const parsed = parseArguments(lastFlag === undefined ? before : before.slice(0, -1), table);
	const flags = new Map(Object.entries({...parsed.command.flags, ...table.globalFlags}));
	const waiting = flags.get(lastFlag ?? '');
	if (waiting?.value !== undefined) {
		return valueOffer(parsed, waiting, '');
	}

	const [prefix = '', name = ''] = /^--([^=]+)=/.exec(current) ?? [];
	if (prefix !== '') {
		return valueOffer(parsed, flags.get(name), prefix);
	}

	return current.startsWith('-')
		? {parsed, candidates: [...flags].map(([name, {description}]) => ({value: `--${name}`, description}))}
		: operandOffer(parseArguments(before, table));
}

function valueOffer(parsed: Arguments, flag: Flag | undefined, prefix: string): Offer {
	return {parsed, candidates: flag?.choices?.map(choice => ({value: prefix + choice})), completes: flag?.completes};
}

function operandOffer(parsed: Arguments): Offer {
	const {table: {commands, picker}, command, words} = parsed;
	if (words.length === 0 && command === picker) {
		return {parsed, candidates: commands.flatMap(({name, aliases = [], summary}) => [name, ...aliases].map(value => ({value, description: summary})))};
	}

	return words.length === 0 && command.subcommands
		? {parsed, candidates: Object.entries(command.subcommands).map(([value, description]) => ({value, description}))}
		: {parsed, completes: command.completes};
}
