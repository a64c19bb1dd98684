import {fit, indent, wrapText} from '../render/text/layout.js';
import {
	line, span, styles, type Line,
} from '../render/text/line.js';
import type {Command, Flag} from './command.js';
import {commands, globalFlags, picker} from './definitions/index.js';

export function helpLines(command: Command, width: number): Line[] {
	const section = (title: string, lines: Line[]) => lines.length === 0 ? [] : [[], line(span(title, styles.strong)), ...indent(lines, line('  '))];
	const synopsis = ['ccmuster', command.name, command.operands, '[flags]'].filter(Boolean).join(' ');
	const usage = command === picker ? [synopsis, 'ccmuster <command> [flags]'] : [synopsis];
	const inner = width - 2;
	return [
		...wrapText(`${command.summary}.`, width),
		...section('Usage', usage.map(text => line(text))),
		...(command.details ?? []).flatMap(paragraph => [[], ...wrapText(paragraph, width)]),
		...section('Commands', table(command === picker ? commandRows() : Object.entries(command.subcommands ?? {}), inner)),
		...section('Flags', table(flagRows({...command.flags, ...globalFlags}), inner)),
		...section('Examples', command.examples.flatMap(([example, purpose]) => [line(span(`# ${purpose}`, styles.faint)), line(example)])),
	];
}

function commandRows(): Array<[string, string]> {
	return commands.map(({name, aliases = [], summary}) => [[name, ...aliases].join(', '), summary]);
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
