import {fit, indent, wrapText} from '../render/text/layout.js';
import {
	line, span, styles, type Line,
} from '../render/text/line.js';
import type {Command, Flag} from './command.js';
import {commands, globalFlags, picker} from './definitions/index.js';
import {groupByJob} from './groups.js';

/** What `ccmuster --help` prints. It fits a screen of 80 by 24, and leads to the rest. */
export function overviewLines(width: number): Line[] {
	const inner = width - 2;
	const usage: Array<[string, string]> = [
		['ccmuster [words…]', 'Open the picker, on a search if you give one'],
		['ccmuster --stay', 'Keep it open while you go from session to session'],
		['ccmuster --demo', 'Try it with sample sessions'],
		['ccmuster <command>', 'Run one of the commands below'],
	];
	const jobs = groupByJob(commands).map(([job, members]): [string, string] => [job, members.map(({name}) => name).join(', ')]);
	const moreHelp: Array<[string, string]> = [
		['ccmuster <command> --help', 'What it does, with its flags and examples'],
		['ccmuster --help-all', 'Every command, the search filters and all flags'],
	];
	return [
		...wrapText(`${picker.summary}.`, width),
		...section('Usage', table(usage, inner)),
		...section('Commands', table(jobs, inner)),
		...section('More help', table(moreHelp, inner)),
	];
}

/** The whole help of a command. The picker's also lists every command. */
export function helpLines(command: Command, width: number): Line[] {
	const synopsis = ['ccmuster', command.name, command.operands, '[flags]'].filter(Boolean).join(' ');
	const usage = command === picker ? [synopsis, 'ccmuster <command> [flags]'] : [synopsis];
	const inner = width - 2;
	return [
		...wrapText(`${command.summary}.`, width),
		...section('Usage', usage.map(text => line(text))),
		...(command.details ?? []).flatMap(paragraph => [[], ...wrapText(paragraph, width)]),
		...command === picker ? commandSections(inner) : section('Commands', table(Object.entries(command.subcommands ?? {}), inner)),
		...section('Flags', table(flagRows({...command.flags, ...globalFlags}), inner)),
		...section('Examples', command.examples.flatMap(([example, purpose]) => [line(span(`# ${purpose}`, styles.faint)), line(example)])),
	];
}

function section(title: string, lines: Line[]): Line[] {
	return lines.length === 0 ? [] : [[], line(span(title, styles.strong)), ...indent(lines, line('  '))];
}

function commandSections(width: number): Line[] {
	const label = ({name, aliases = []}: Command) => [name, ...aliases].join(', ');
	const labelWidth = Math.max(...commands.map(command => label(command).length));
	return groupByJob(commands).flatMap(([job, members]) => {
		const rows = members.map((command): [string, string] => [label(command).padEnd(labelWidth), command.summary]);
		return section(job, table(rows, width));
	});
}

function flagRows(flags: Record<string, Flag>): Array<[string, string]> {
	return Object.entries(flags).map(([name, {value, choices, description}]) => [
		[name === 'help' ? '-h, --help' : `--${name}`, value].filter(Boolean).join(' '),
		choices ? `${description}. One of: ${choices.join(', ')}` : description,
	]);
}

function table(rows: Array<[string, string]>, width: number): Line[] {
	const left = Math.max(...rows.map(([name]) => name.length)) + 2;
	return rows.flatMap(([name, text]) => indent(wrapText(text, Math.max(24, width - left)), fit(line(span(name, styles.accent)), left)));
}
