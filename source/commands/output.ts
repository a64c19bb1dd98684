// Data goes to stdout; progress, warnings and questions go to stderr.
import {once} from 'node:events';
import process from 'node:process';
import type {Completer} from 'node:readline';
import {cancelledError} from '../basics/errors.js';
import {
	line, paint, paletteFor, span, styles, type Line,
} from '../render/text/line.js';

const pipeWidth = 100;
const batchCharacters = 16 * 1024;

export function outputWidth(): number {
	return process.stdout.isTTY && process.stdout.columns > 0 ? process.stdout.columns - 1 : pipeWidth;
}

/** Prints the lines as they are produced, and waits whenever the reader of stdout falls behind. */
export async function printLines(lines: Iterable<Line> | AsyncIterable<Line>): Promise<void> {
	const palette = paletteFor(process.stdout);
	await printEach(lines, line => `${paint(line, palette).trimEnd()}\n`);
}

/** Prints text as it is, so the caller must have passed it through `printable`. */
export async function printText(chunks: Iterable<string> | AsyncIterable<string>): Promise<void> {
	await printEach(chunks, chunk => chunk);
}

/** Prints one JSON object a line. Undefined is written as null, so that every field is always present. */
export async function printJson(rows: Iterable<unknown> | AsyncIterable<unknown>): Promise<void> {
	const {default: ndjson} = await import('ndjson');
	const stringifier = ndjson.stringify();
	await printEach(rows, row => {
		stringifier.write(toJsonValue(row));
		return escapeControls(String(stringifier.read()));
	});
}

export function note(...lines: Array<string | Line>): void {
	process.stderr.write(lines.map(text => `${paint(line(text), paletteFor(process.stderr))}\n`).join(''));
}

export function warn(message: string): void {
	note(line(span('Warning: ', styles.warning), message));
}

export function canAsk(): boolean {
	return process.stdin.isTTY && process.stderr.isTTY;
}

/** Asks at the terminal; check `canAsk` first. Ctrl-C or Ctrl-D cancels the command. */
export async function ask(question: string, {completer, initial = ''}: {completer?: Completer; initial?: string} = {}): Promise<string> {
	const {createInterface} = await import('node:readline');
	const prompt = createInterface({input: process.stdin, output: process.stderr, completer});
	try {
		return await new Promise((resolve, reject) => {
			prompt.once('close', () => {
				reject(cancelledError());
			});
			prompt.question(`${span(question).text} `, answer => {
				resolve(answer.trim());
			});
			prompt.write(initial);
		});
	} finally {
		prompt.close();
	}
}

async function printEach<Item>(items: Iterable<Item> | AsyncIterable<Item>, format: (item: Item) => string): Promise<void> {
	let batch = '';
	for await (const item of items) {
		batch += format(item);
		if (batch.length >= batchCharacters) {
			await write(batch);
			batch = '';
		}
	}

	await write(batch);
}

async function write(text: string): Promise<void> {
	if (!process.stdout.write(text)) {
		await once(process.stdout, 'drain');
	}
}

/** JSON leaves DEL, the C1 controls and the Unicode line separators unescaped, and a terminal may obey them. */
function escapeControls(json: string): string {
	return json.replaceAll(/[\u007F-\u009F\u2028\u2029]/g, control => String.raw`\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function toJsonValue(value: unknown): unknown {
	if (Array.isArray(value)) {
		return value.map(item => toJsonValue(item));
	}

	if (typeof value === 'object' && value !== null) {
		return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, toJsonValue(item)]));
	}

	// A string that was cut in the middle of an emoji ends in half a surrogate pair, which jq refuses to parse.
	return typeof value === 'string' ? value.toWellFormed() : value ?? null;
}
