// Follows the links between the files of one memory, to tell which notes the agent can find.
import path from 'node:path';
import {realPath, statIfExists} from '../basics/files.js';
import {getOrAdd} from '../basics/maps.js';
import {isPastCutOff} from '../claude/memory/cut-off.js';
import {numberLines, type MarkdownFile, type NumberedLine} from '../claude/memory/markdown.js';
import {findLinks, noteFields, type NoteLink} from '../claude/memory/notes.js';
import {memoryFiles, readModifiedTime, type MemoryIndex, type Memory} from './memory.js';

/** `target` is the file that the link leads to, if there is one. */
export type ResolvedLink = NoteLink & {target?: string};

/** Where MEMORY.md mentions a note. The agent learns that a note exists only from a line before the cut-off. */
type IndexMention = 'listed' | 'past-cut-off' | 'unlisted';

export type Note = {
	path: string;
	title: string;
	description?: string;
	listing: IndexMention;
	characters: number;
	modifiedAt?: number;
	problem?: string;
};

/** The size from which a note is worth splitting. Opening one costs the agent some 12,000 tokens. */
export const largeNoteCharacters = 50_000;

type LinkTargets = {byPath: Map<string, MarkdownFile>; byRealPath: Map<string, string>; bySlug: Map<string, string>};

// Every note's links are resolved against the same files, which are therefore listed once.
const linkTargetCache = new WeakMap<Memory, LinkTargets>();

/** The notes in the order in which MEMORY.md lists them, then those that it leaves out. */
export function describeNotes(memory: Memory): Note[] {
	const {memoryIndex} = memory;
	const links = memoryIndex ? resolveLinks(memory, memoryIndex) : [];
	const firstLinks = new Map(links.toReversed().map(link => [link.target, link]));
	const lines = memoryIndex ? findListingLines(memory, memoryIndex, links) : new Map<string, number>();
	const notes = memory.notes.map((file): Note => {
		const {name, heading, description} = noteFields(file.text);
		const link = firstLinks.get(file.path);
		const line = lines.get(file.path);
		const label = link?.slug === undefined && link?.text.trim() !== '' ? link?.text : undefined;
		return {
			path: file.path,
			title: label ?? name ?? heading ?? path.basename(file.path, '.md'),
			description,
			listing: line === undefined ? 'unlisted' : (isPastCutOff(memoryIndex!.cutOff, line) ? 'past-cut-off' : 'listed'),
			characters: file.text.length,
			modifiedAt: readModifiedTime(file),
			problem: file.problem,
		};
	});
	const position = (note: Note) => lines.get(note.path) ?? Number.MAX_SAFE_INTEGER;
	return notes.sort((a, b) => position(a) - position(b));
}

/** The lines of MEMORY.md that link to a note or name it. They are all that the agent knows of the note until it opens it. */
export function findIndexLines(memory: Memory, note: MarkdownFile): NumberedLine[] {
	const {memoryIndex} = memory;
	if (!memoryIndex || memoryIndex === note) {
		return [];
	}

	const linked = resolveLinks(memory, memoryIndex).filter(({target}) => target === note.path).map(({line}) => line);
	const numbers = new Set([...linked, ...findMentions(memoryIndex, [note]).map(([, line]) => line)]);
	return numberLines(memoryIndex.text).filter(({number}) => numbers.has(number));
}

export function resolveLinks(memory: Memory | undefined, file: MarkdownFile): ResolvedLink[] {
	const targets = memory && getLinkTargets(memory);
	return findLinks(file).map(link => {
		if (link.path === undefined) {
			return {...link, target: targets?.bySlug.get(toSlug(link.slug!))};
		}

		// The agent works in the project, so it may cite a file from there.
		const written = path.relative(path.dirname(file.path), link.path);
		const candidates = [link.path, ...memory?.cwds.map(cwd => path.resolve(cwd, written)) ?? []];
		const found = candidates.find(candidate => targets?.byPath.get(candidate) ?? statIfExists(candidate));
		// On a Mac, a link to `Auth.md` opens `auth.md`. The real path has the spelling that is on disk.
		const isSpeltOtherwise = found !== undefined && targets !== undefined && !targets.byPath.has(found);
		return {...link, target: isSpeltOtherwise ? targets.byRealPath.get(realPath(found)) ?? found : found};
	});
}

function getLinkTargets(memory: Memory): LinkTargets {
	const slugs = (file: MarkdownFile) => [path.basename(file.path), noteFields(file.text).name ?? ''].map(name => toSlug(name));
	return getOrAdd(linkTargetCache, memory, () => {
		const realFolder = realPath(memory.directory);
		return {
			byPath: new Map(memoryFiles(memory).map(file => [file.path, file])),
			byRealPath: new Map(memoryFiles(memory).map(file => [path.join(realFolder, path.relative(memory.directory, file.path)), file.path])),
			bySlug: new Map(memoryFiles(memory).flatMap(file => slugs(file).map(slug => [slug, file.path] as const))),
		};
	});
}

/** For each note, the line of MEMORY.md that leads to it: directly if one does, else through other notes. */
function findListingLines(memory: Memory, memoryIndex: MemoryIndex, links: ResolvedLink[]): Map<string, number> {
	const linked = links.flatMap(({target, line}) => target === undefined ? [] : [[target, line] as const]);
	const lines = new Map([...linked, ...findMentions(memoryIndex, memory.notes)].reverse());
	const {byPath} = getLinkTargets(memory);
	for (const [start, line] of [...lines].sort((a, b) => a[1] - b[1])) {
		const reached = [start];
		for (const file of reached) {
			const note = byPath.get(file);
			for (const {target} of note ? resolveLinks(memory, note) : []) {
				if (target !== undefined && !lines.has(target)) {
					lines.set(target, line);
					reached.push(target);
				}
			}
		}
	}

	return lines;
}

/** Finds notes that MEMORY.md names without a link, as in “See auth.md for the tokens”. */
function findMentions(memoryIndex: MemoryIndex, notes: MarkdownFile[]): Array<readonly [file: string, line: number]> {
	const byName = new Map<string, string[]>();
	for (const note of notes) {
		getOrAdd(byName, path.basename(note.path), () => []).push(note.path);
	}

	const lengths = [...new Set([...byName.keys()].map(name => name.length))];
	const notesEndingAt = (text: string, end: number) => lengths.filter(length => length <= end).flatMap(length => {
		const name = text.slice(end - length, end);
		return byName.get(name)?.filter(file => file.replaceAll(path.sep, '/').endsWith(`/${folderBefore(text, end - length)}${name}`)) ?? [];
	});
	const removed = new Set(memoryIndex.cutOff.removedLines);
	return numberLines(memoryIndex.text).filter(row => !removed.has(row.number)).flatMap(({number, text}) => {
		const files = [...text.matchAll(/\.md/g)].flatMap(match => notesEndingAt(text, match.index + '.md'.length));
		return files.map(file => [file, number] as const);
	});
}

/** The folders written before a file's name, so that `api/auth.md` is not taken for a mention of `web/auth.md`. */
function folderBefore(text: string, position: number): string {
	return /[\w./-]*$/.exec(text.slice(Math.max(0, position - 300), position))![0].replace(/^\.?\//, '');
}

function toSlug(name: string): string {
	return name.toLowerCase().replace(/\.md$/, '').replaceAll(/[\s_]/g, '-');
}
