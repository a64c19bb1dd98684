// Parses the command line. Node's parseArgs is not used, because it would read the query term `-word` as four short flags.
import {UserError} from '../basics/errors.js';
import {usageError, type Arguments, type Command, type CommandTable} from './command.js';

// Comparing a pasted paragraph with every name would be slow, and no name is this long.
const maxComparedLength = 40;

export function parseArguments(argv: string[], table: CommandTable): Arguments {
	const position = commandPosition(argv, table);
	const command = findCommand(argv[position], table);
	const parsed: Arguments = {table, command: command ?? table.picker, words: [], passedOn: [], flags: new Map()};
	const rest = command ? argv.toSpliced(position, 1) : [...argv];
	for (let argument = rest.shift(); argument !== undefined; argument = rest.shift()) {
		if (argument === '--') {
			(parsed.command.passesOn ? parsed.passedOn : parsed.words).push(...rest.splice(0));
		} else if (argument === '-h' || argument.startsWith('--')) {
			parseFlag(parsed, argument === '-h' ? '--help' : argument, rest);
		} else {
			parsed.words.push(argument);
		}
	}

	return parsed;
}

function findCommand(word: string | undefined, {commands}: CommandTable): Command | undefined {
	return commands.find(({name, aliases}) => name === word || aliases?.includes(word ?? ''));
}

/** Where the command's name would be, since flags may come before it. After `--query` there is no command, because every word belongs to the query. */
function commandPosition(argv: string[], {picker, globalFlags}: CommandTable): number {
	const flags = {...picker.flags, ...globalFlags};
	let position = 0;
	while (/^(?:--.|-h$)/.test(argv[position] ?? '')) {
		if (/^--query(?:=|$)/.test(argv[position]!)) {
			return argv.length;
		}

		const takesValue = flags[argv[position]!.slice(2)]?.value !== undefined;
		position += takesValue ? 2 : 1;
	}

	return position;
}

function parseFlag(parsed: Arguments, argument: string, rest: string[]): void {
	const [, name = '', inline] = /^--([^=]*)(?:=(.*))?$/s.exec(argument)!;
	const flags = new Map(Object.entries({...parsed.command.flags, ...parsed.table.globalFlags}));
	const flag = flags.get(name);
	if (!flag) {
		const {message, hint} = usageError(parsed, `Unknown flag --${name}.`);
		const suggestion = closest(name, [...flags.keys()]);
		throw new UserError(message, suggestion ? `Did you mean --${suggestion}?` : hint);
	}

	if (flag.value === undefined && inline !== undefined) {
		throw usageError(parsed, `--${name} takes no value.`);
	}

	const value = flag.value === undefined ? '' : inline ?? rest.shift();
	if (value === undefined) {
		throw usageError(parsed, `--${name} needs a value: --${name} ${flag.value}.`);
	}

	if (flag.choices && !flag.choices.includes(value)) {
		throw usageError(parsed, `--${name} takes ${flag.choices.join(', ')}, not “${value}”.`);
	}

	parsed.flags.set(name, [...parsed.flags.get(name) ?? [], value]);
}

// What someone who knows other tools would try, and the command that does it here.
const commandBySynonym = new Map(Object.entries({
	list: ['ls'],
	search: ['find', 'grep'],
	show: ['export', 'cat', 'view', 'print'],
	hide: ['rm', 'remove', 'archive'],
	resume: ['open', 'continue', 'attach'],
	changes: ['diff'],
	rename: ['mv'],
	'--help': ['help'],
	'--version': ['version'],
}).flatMap(([command, words]) => words.map(word => [word, command])));

/** Suggests a command when a query's first word looks like an attempt at one, such as `lsit` or `ls` for `list`. */
export function commandHint({table, words: [word = ''], flags}: Arguments): string | undefined {
	const names = table.commands.map(({name}) => name);
	const transpositions = new Set([...word].map((_, at) => word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2)));
	const isTypo = (name: string) => transpositions.has(name) || (word.length > 3 && editDistance(word.slice(0, maxComparedLength), name) <= 1);
	const meant = commandBySynonym.get(word) ?? names.find(name => isTypo(name));
	return meant === undefined || flags.has('query')
		? undefined
		: `“${word}” is not a command, so it was searched for. Did you mean \`ccmuster ${meant}\`?`;
}

/** The candidate that a mistyped word most likely meant. */
export function closest(word: string, candidates: string[]): string | undefined {
	const distanceTo = (candidate: string) => {
		const isPrefix = word.length > 1 && candidate.startsWith(word);
		return isPrefix ? 0 : editDistance(word.slice(0, maxComparedLength).toLowerCase(), candidate.toLowerCase());
	};

	const [best] = candidates.map(candidate => ({candidate, distance: distanceTo(candidate)})).sort((a, b) => a.distance - b.distance);
	return best && best.distance <= Math.max(2, word.length / 3) ? best.candidate : undefined;
}

function editDistance(from: string, to: string): number {
	let row = Array.from({length: to.length + 1}, (_, index) => index);
	for (const [position, letter] of [...from].entries()) {
		const next = [position + 1];
		for (let index = 0; index < to.length; index++) {
			next.push(Math.min(next[index]! + 1, row[index + 1]! + 1, row[index]! + Number(letter !== to[index])));
		}

		row = next;
	}

	return row.at(-1)!;
}
