// Finds a query's terms in the lines of a memory's files.
import {fold} from '../catalog/words.js';
import {isPastCutOff} from '../claude/cut-off.js';
import {splitFrontMatter} from '../claude/front-matter.js';
import type {MarkdownFile} from '../claude/markdown.js';
import {filesOf, isInjected, type Memory} from '../memory/memory.js';
import {findTerm, hasTerm} from './matcher.js';
import type {Term} from './query.js';
import {snippetOf, type Snippet} from './snippet.js';

export type MemoryMatch = {
	path: string;
	line: number;
	snippet: Snippet;
	/** Whether it is in the agent's prompt from the start. */
	injected: boolean;
	isPastCutOff: boolean;
};

type Searchable = {text: string; folded: string; bodyLine: number};

type MatchingLine = {file: MarkdownFile; line: number; column: number; text: string; terms: Set<Term>};

export const matchLimit = 50;

// The picker searches the same files at every key.
const searchables = new WeakMap<MarkdownFile, Searchable>();

export function holdsTerm(memory: Memory, term: Term): boolean {
	return filesOf(memory).some(file => mayHold(file, term) && hasTerm(term, searchable(file).text));
}

/** Lines with more of the terms come first, and among equals those of the index. */
export function matchingLines(memory: Memory, terms: Term[], limit = matchLimit): MemoryMatch[] {
	const lines = filesOf(memory).flatMap(file => linesIn(file, terms.filter(term => mayHold(file, term))));
	return lines.sort((a, b) => b.terms.size - a.terms.size).slice(0, limit).map(({file, line, column, text}) => ({
		path: file.path,
		line,
		snippet: snippetOf(text, terms),
		injected: isInjected(memory, file.path, line, column),
		isPastCutOff: file === memory.index && isPastCutOff(memory.index.cutOff, line, column),
	}));
}

/** What to show and open for a memory that matched only by its name. */
export function firstLine(memory: Memory): MemoryMatch {
	const [{path, text}] = filesOf(memory) as [MarkdownFile];
	return {
		path, line: 1, snippet: snippetOf(text.split('\n', 1)[0]!, []), injected: isInjected(memory, path, 1), isPastCutOff: false,
	};
}

function linesIn(file: MarkdownFile, terms: Term[]): MatchingLine[] {
	const {text, bodyLine} = searchable(file);
	const found = terms.flatMap(term => findTerm(term, text, matchLimit * 10).map(([start, end]) => ({term, start, end}))).sort((a, b) => a.start - b.start);
	const lines = new Map<number, MatchingLine>();
	let line = 1;
	let lineStart = 0;
	for (const {term, start, end} of found) {
		for (let next = text.indexOf('\n', lineStart); next !== -1 && next < start; next = text.indexOf('\n', lineStart)) {
			line++;
			lineStart = next + 1;
		}

		// A phrase may run on into the next line.
		const lineEnd = text.indexOf('\n', end);
		const entry = lines.get(line) ?? {
			file, line, column: start - lineStart, text: text.slice(lineStart, lineEnd === -1 ? undefined : lineEnd), terms: new Set(),
		};
		lines.set(line, entry);
		entry.terms.add(term);
	}

	// A note's name and description mostly repeat its body.
	const body = [...lines.values()].filter(entry => entry.line >= bodyLine);
	return [...lines.values()].filter(entry => entry.line >= bodyLine || !body.some(other => [...entry.terms].every(term => other.terms.has(term))));
}

/** A quick way to rule a file out. One edit leaves one side of a word's middle letter as it was. */
function mayHold(file: MarkdownFile, {words, spellings}: Term): boolean {
	const {folded} = searchable(file);
	return words.every(word => {
		const middle = Math.floor(word.length / 2);
		return spellings ? folded.includes(word.slice(0, middle)) || folded.includes(word.slice(middle + 1)) : folded.includes(word);
	});
}

function searchable(file: MarkdownFile): Searchable {
	let known = searchables.get(file);
	if (!known) {
		const {body, bodyLine} = splitFrontMatter(file.text);
		// Every note has these keys, so they would match every note. Line numbers are kept.
		const head = file.text.slice(0, file.text.length - body.length).replaceAll(/^ *(?:(?:metadata|type|node_type|originSessionId|modified):.*|(?:name|description):)/gm, '');
		const text = head + body;
		known = {text, bodyLine, folded: text.replaceAll(/[\u0080-\uFFFF]+/g, run => fold(run)).toLowerCase()};
		searchables.set(file, known);
	}

	return known;
}
