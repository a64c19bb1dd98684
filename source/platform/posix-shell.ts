import type {CommandSteps, ShellSyntax} from './system.js';

export const posixShell: ShellSyntax = {word, commandLine};

function word(text: string): string {
	// A control character survives neither printing nor pasting, so printf produces it from an escape.
	// That cannot work for a final newline, which `$(…)` drops.
	if (/\p{Cc}/u.test(text) && !text.endsWith('\n')) {
		return `"$(printf %b ${quoted(text.replaceAll(/[\p{Cc}\\]/gu, character => octalBytes(character)))})"`;
	}

	return /^[\w@+:,./-][\w@%+=:,./-]*$/.test(text) && !/^\w+=/.test(text) ? text : quoted(text);
}

export function quoted(text: string): string {
	return `'${text.replaceAll('\'', String.raw`'\''`)}'`;
}

function commandLine({cwd, environment, commands}: CommandSteps): string {
	const changes = Object.entries(environment);
	const removed = changes.flatMap(([name, value]) => value === undefined ? ['-u', name] : []);
	const assigned = changes.flatMap(([name, value]) => value === undefined ? [] : `${name}=${word(value)}`);
	const prefix = [...removed.length > 0 ? ['env', ...removed] : [], ...assigned];
	const runs = commands.map(words => [...prefix, ...words.map(text => word(text))].join(' '));
	return [`cd ${word(cwd)}`, ...runs].join(' && ');
}

function octalBytes(character: string): string {
	return [...Buffer.from(character)].map(byte => String.raw`\0${byte.toString(8).padStart(3, '0')}`).join('');
}
