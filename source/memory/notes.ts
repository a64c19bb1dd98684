// How the files of one memory lead to each other.
import path from 'node:path';
import {statOf} from '../basics/files.js';
import {isPastCutOff} from '../claude/cut-off.js';
import {numberLines, type MarkdownFile} from '../claude/markdown.js';
import {findLinks, noteFields, type Link} from '../claude/notes.js';
import {filesOf, modifiedAt, type Memory} from './memory.js';

/** `target` is the file that it leads to, if there is one. */
export type ResolvedLink = Link & {target?: string};

/** Where the index mentions a note. The agent hears of a note only through a line that it sees. */
export type Listing = 'listed' | 'past-cut-off' | 'unlisted';

export type Note = {
	path: string;
	title: string;
	description?: string;
	listing: Listing;
	modifiedAt?: number;
	problem?: string;
};

/** In the order of the index, then those that it leaves out. */
export function describeNotes(memory: Memory): Note[] {
	const {index} = memory;
	const links = index ? resolveLinks(memory, index) : [];
	const lines = numberLines(index?.text ?? '');
	const notes = memory.notes.map(file => {
		const {name, heading, description} = noteFields(file.text);
		const link = links.find(({target}) => target === file.path);
		// An index written as prose names its notes without linking to them.
		const line = link?.line ?? lines.find(row => mentions(row.text, file.path))?.number;
		const listing = line === undefined ? 'unlisted' : (isPastCutOff(index!.cutOff, line) ? 'past-cut-off' : 'listed');
		const label = link?.slug === undefined && link?.text.trim() !== '' ? link?.text : undefined;
		const note: Note = {
			path: file.path, title: label ?? name ?? heading ?? path.basename(file.path, '.md'), description, listing, modifiedAt: modifiedAt(file), problem: file.problem,
		};
		return {note, line: line ?? lines.length + 1};
	});
	return notes.sort((a, b) => a.line - b.line).map(({note}) => note);
}

export function resolveLinks(memory: Memory | undefined, file: MarkdownFile): ResolvedLink[] {
	const files = memory ? filesOf(memory) : [];
	const links = findLinks(file);
	const slugs = new Map(links.some(link => link.slug !== undefined)
		? files.flatMap(note => [path.basename(note.path), noteFields(note.text).name ?? ''].map(name => [slugOf(name), note.path] as const))
		: []);
	const paths = new Set(files.map(note => note.path));
	// The agent works in the project, so it may cite a file from there.
	const readings = (target: string) => [target, ...memory?.cwds.map(cwd => path.resolve(cwd, path.relative(path.dirname(file.path), target))) ?? []];
	return links.map(link => ({
		...link,
		target: link.path === undefined ? slugs.get(slugOf(link.slug!)) : readings(link.path).find(target => paths.has(target) || statOf(target)),
	}));
}

function slugOf(name: string): string {
	return name.toLowerCase().replace(/\.md$/, '').replaceAll(/[\s_]/g, '-');
}

/** By its name, with as much of its path as the text gives: `api/auth.md` is no mention of `web/auth.md`. */
function mentions(text: string, file: string): boolean {
	const name = path.basename(file);
	return text.includes(name) && text.split(name).slice(0, -1).some(before => {
		const lead = /[\w./-]*$/.exec(before.slice(-300))![0].replace(/^\.?\//, '');
		return file.endsWith(`/${lead}${name}`);
	});
}
