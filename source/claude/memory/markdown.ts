// What Claude Code makes of the Markdown files that it loads, and how it finds them.
import fs from 'node:fs';
import {isMissing, describeError} from '../../basics/errors.js';
import {readText, statIfExists} from '../../basics/files.js';
import {childPath} from '../../basics/paths.js';
import {splitFrontMatter} from './front-matter.js';

export type NumberedLine = {number: number; text: string};

export type MarkdownFile = {
	path: string;
	/** Empty when there is a problem. */
	text: string;
	/** Why the file cannot be read, in words that fit after a colon. */
	problem?: string;
};

/** Claude Code skips an instruction file that is larger, and no note comes near it. */
const sizeLimitBytes = 4 * 1024 * 1024;

// A link to a large tree must not turn a listing into a crawl of the disk.
const folderLimit = 500;

const readBuffer = Buffer.allocUnsafe(64 * 1024);

export function readMarkdown(file: string, read = readAnyFile): MarkdownFile {
	try {
		const text = read(file);
		return isBinary(text) ? {path: file, text: '', problem: 'it is binary or UTF-16, not UTF-8 text'} : {path: file, text};
	} catch (error) {
		return {path: file, text: '', problem: describeReadProblem(file, error)};
	}
}

export function describeReadProblem(file: string, error: unknown): string {
	return isMissing(error) && isLink(file) ? `it links to ${fs.readlinkSync(file)}, which does not exist` : describeError(error);
}

/** What to do about a file or folder that cannot be read. */
export function suggestReadFix(file: string): string {
	if (isLink(file) && !fs.existsSync(file)) {
		return 'Put back what the link leads to, point it at something that exists, or remove the link.';
	}

	return statIfExists(file)?.isDirectory() && !file.endsWith('.md')
		? 'Give yourself permission to list it, or remove it.'
		: 'Make it a readable UTF-8 text file of at most 4 MiB, or remove it.';
}

function readAnyFile(file: string): string {
	return readText(file, sizeLimitBytes);
}

/** Every search reads every note, and asking for each one's size first would double the cost. */
function readRegularFile(file: string): string {
	const descriptor = fs.openSync(file, 'r');
	try {
		const length = fs.readSync(descriptor, readBuffer, 0, readBuffer.length, 0);
		return length < readBuffer.length ? readBuffer.toString('utf8', 0, length).replace(/^\uFEFF/, '') : readAnyFile(file);
	} finally {
		fs.closeSync(descriptor);
	}
}

/** Every `.md` file below a folder, through symlinks, in order of path. A folder that cannot be listed is returned as a file with a problem. */
export function readMarkdownTree(root: string): MarkdownFile[] {
	const files: MarkdownFile[] = [];
	const seen = new Set<string>();
	const folders = [root];
	for (const folder of folders) {
		try {
			const stats = fs.statSync(folder, {bigint: true, throwIfNoEntry: false});
			if (!stats?.isDirectory() || seen.has(`${stats.dev}:${stats.ino}`) || seen.size >= folderLimit) {
				continue;
			}

			seen.add(`${stats.dev}:${stats.ino}`);
			for (const entry of fs.readdirSync(folder, {withFileTypes: true})) {
				if (entry.name.endsWith('.md') && !entry.isDirectory()) {
					files.push(readMarkdown(childPath(folder, entry.name), entry.isFile() ? readRegularFile : readAnyFile));
				} else if (!entry.isFile() && entry.name !== '.git') {
					folders.push(childPath(folder, entry.name));
				}
			}
		} catch (error) {
			if (!isMissing(error)) {
				files.push({path: folder, text: '', problem: describeError(error)});
			}
		}
	}

	return files.sort((a, b) => a.path < b.path ? -1 : 1);
}

export function isLink(file: string): boolean {
	try {
		return fs.lstatSync(file, {throwIfNoEntry: false})?.isSymbolicLink() ?? false;
	} catch {
		return false;
	}
}

/** Splits on `\n` alone, as Claude Code does, so a line keeps its `\r`. A final line break starts no line. */
export function numberLines(text: string, first = 1): NumberedLine[] {
	return text === '' ? [] : text.replace(/\n$/, '').split('\n').map((row, index) => ({number: first + index, text: row}));
}

/** The lines left once front matter, block comments and the blank lines after them are removed. */
export function visibleLines(text: string): NumberedLine[] {
	const {body, bodyLine} = splitFrontMatter(text);
	const lines = numberLines(body, bodyLine);
	const fenced = fencedLines(lines);
	const lastClose = lines.findLastIndex(row => row.text.includes('-->'));
	const kept: NumberedLine[] = [];
	let isInList = false;
	let hasComments = false;
	for (let index = 0; index < lines.length; index++) {
		const row = lines[index]!;
		// Inside a list, an indented comment belongs to the item and stays.
		if (index > lastClose || fenced.has(row.number) || !(isInList ? /^<!--/ : /^ {0,3}<!--/).test(row.text)) {
			isInList = /^(?:[-*+]|\d+[.)]) /.test(row.text) || (isInList && !/^\S/.test(row.text));
			kept.push(row);
			continue;
		}

		hasComments = true;
		while (!lines[index]!.text.includes('-->')) {
			index++;
		}

		const last = lines[index]!;
		const rest = last.text.slice(last.text.indexOf('-->') + 3);
		if (rest.trim() === '') {
			while (/^\r?$/.test(lines[index + 1]?.text ?? 'end')) {
				index++;
			}
		} else {
			kept.push({number: last.number, text: rest});
		}
	}

	// Removing a comment also turns CRLF into LF.
	return hasComments ? kept.map(row => ({...row, text: row.text.replace(/\r$/, '')})) : kept;
}

/** The lines outside code fences, with code spans blanked: where links and imports count. */
export function proseLines(lines: NumberedLine[]): NumberedLine[] {
	const fenced = fencedLines(lines);
	return lines
		.filter(row => !fenced.has(row.number))
		.map(row => ({...row, text: row.text.replaceAll(/`[^`]*`/g, code => ' '.repeat(code.length))}));
}

/** One stray NUL does not stop Claude Code from loading a file, so a file is binary only if a tenth of its start is not text. */
function isBinary(text: string): boolean {
	const head = text.slice(0, 1000);
	return text.includes('\0') && head.replaceAll(/[^\0\uFFFD]/g, '').length > head.length / 10;
}

function fencedLines(lines: NumberedLine[]): Set<number> {
	const fenced = new Set<number>();
	let open: string | undefined;
	for (const {number, text} of lines) {
		const fence = /^ {0,3}(`{3,}(?!.*`)|~{3,})/.exec(text)?.[1];
		if (open ?? fence) {
			fenced.add(number);
		}

		if (open === undefined) {
			open = fence;
		} else if (fence?.startsWith(open) && text.trim() === fence) {
			open = undefined;
		}
	}

	return fenced;
}
