// Commands for a person to paste into PowerShell. They work in Windows PowerShell 5.1, which has no `&&`.
import type {CommandSteps, ShellSyntax} from './system.js';

export const powerShell: ShellSyntax = {word, commandLine};

/** Copies its input. clip.exe would read it in the console's code page, and garble all but ASCII. */
export const powerShellClipboard = 'powershell.exe -NoProfile -Command [Console]::InputEncoding=[Text.Encoding]::UTF8;Set-Clipboard([Console]::In.ReadToEnd())';

function word(text: string): string {
	// PowerShell reads `1kb` or `0x10` as a number, splits `-a.b` at the dot, and drops a bare `--`.
	const isPlain = /^(?:[a-z\\][\w:.\\/-]*|--?[a-z][\w-]*|\d+|[\da-f-]{36})$/i.test(text);
	return isPlain ? text : quoted(text);
}

function quoted(text: string): string {
	// A control character survives neither printing nor pasting, so it is made from its code.
	if (/\p{Cc}/u.test(text)) {
		const parts = text.split(/(\p{Cc})/u).map((part, index) => index % 2 === 0 ? quoted(part) : `[char]${part.charCodeAt(0)}`);
		return `(${parts.join(' + ')})`;
	}

	// PowerShell takes the typographic quotes for single quotes too.
	return `'${text.replaceAll(/['‘’‚‛]/g, '$&$&')}'`;
}

/** `$?` says whether the step before succeeded. Variables stay as they were set, since PowerShell cannot set one for a single command. */
function commandLine({cwd, environment, commands}: CommandSteps): string {
	const variables = Object.entries(environment).map(([name, value]) => `$env:${name} = ${value === undefined ? '$null' : quoted(value)}`);
	const calls = commands.map(words => `if ($?) { & ${withoutEmptyValues(words).map(text => word(text)).join(' ')}`);
	return [...variables, `Set-Location -LiteralPath ${quoted(cwd)}`, ...calls].join('; ') + ' }'.repeat(calls.length);
}

/** PowerShell 5.1 drops an empty argument, which would undo a restriction such as `--tools ''`. So that becomes `--tools=`. */
function withoutEmptyValues(words: string[]): string[] {
	const takesEmpty = (index: number) => words[index + 1] === '' && /^--[\w-]+$/.test(words[index] ?? '');
	return words.flatMap((text, index) => takesEmpty(index - 1) ? [] : (takesEmpty(index) ? `${text}=` : text));
}
