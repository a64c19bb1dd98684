// The files of a memory: MEMORY.md, which is a list of links, and a note for each topic.
import path from 'node:path';
import {looseField, splitFrontMatter} from './front-matter.js';
import {numberLines, proseLines, type MarkdownFile, type NumberedLine} from './markdown.js';

export const memoryIndexName = 'MEMORY.md';

type NoteFields = {
	/** The slug by which `[[name]]` links to the note. */
	name?: string;
	heading?: string;
	description?: string;
	/** The session that created the note. Claude Code records it only in auto memory. */
	originSessionId?: string;
};

/** `[text](file.md)` gives a path, and `[[slug]]` a slug. */
export type NoteLink = {line: number; text: string; path?: string; slug?: string};

export function noteFields(text: string): NoteFields {
	const {frontMatter, body} = splitFrontMatter(text);
	return {
		name: looseField(frontMatter, 'name'),
		heading: /^#+ +(\S.*)/m.exec(body)?.[1]?.trim(),
		description: looseField(frontMatter, 'description'),
		originSessionId: looseField(frontMatter, 'originSessionId'),
	};
}

// Matches `[[slug]]` or `[label](address)`. Lengths are bounded so that a line of brackets cannot take quadratic time.
const linkPattern = /\[\[([^[\]|#]{1,200})(?:[|#][^[\]]{0,200})?]]|\[((?:[^[\]]|\[[^[\]]{0,100}]){0,300})]\((<[^<>]{1,500}>|(?:[^()]|\([^()]{0,100}\)){1,500})\)/g;

/** Links to other files, in order. Web addresses and anchors are left out. */
export function findLinks(file: MarkdownFile): NoteLink[] {
	const lines = numberLines(file.text);
	return withoutComments(proseLines(lines)).flatMap(({number, text}) => [...text.matchAll(linkPattern)].flatMap((match): NoteLink[] => {
		const [, slug, label = '', address = ''] = match;
		if (slug !== undefined) {
			return [{line: number, text: slug.trim(), slug: slug.trim()}];
		}

		const target = address.trim().replace(/ ["'].*["']$/, '').replace(/^<(.*)>$/, '$1').replace(/#.*/, '');
		// The label is taken from the original line, because `proseLines` has blanked any code span in it.
		const written = lines[number - 1]!.text.slice(match.index + 1, match.index + 1 + label.length);
		const isLocalFile = target !== '' && !/^(?:[a-z][a-z\d+.-]*:|\/\/|~)/i.test(target);
		return isLocalFile ? [{line: number, text: written, path: path.resolve(path.dirname(file.path), decodeAddress(target))}] : [];
	}));
}

/** The titles that a MEMORY.md gives its notes, without the cost of following the links. */
export function linkTitles(memoryIndex: string): string[] {
	return Array.from(memoryIndex.matchAll(linkPattern), ([, slug, label]) => slug ?? label!);
}

/** Replaces HTML comments with spaces, since a link in one is an example or has been retired. A comment that is never closed is text. */
function withoutComments(lines: NumberedLine[]): NumberedLine[] {
	const text = lines.map(row => row.text).join('\n');
	const end = text.lastIndexOf('-->') + '-->'.length;
	const blanked = text.slice(0, end).replaceAll(/<!--.*?-->/gs, comment => comment.replaceAll(/[^\n]/g, ' ')) + text.slice(end);
	const rows = blanked.split('\n');
	return lines.map(({number}, index) => ({number, text: rows[index]!}));
}

function decodeAddress(address: string): string {
	try {
		return decodeURIComponent(address);
	} catch {
		return address;
	}
}
