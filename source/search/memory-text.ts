// Finds a query's terms in the lines of a memory's files.
import {getOrAdd} from '../basics/maps.js';
import {fold, splitWords} from '../catalog/words/words.js';
import {isPastCutOff} from '../claude/memory/cut-off.js';
import {splitFrontMatter} from '../claude/memory/front-matter.js';
import type {MarkdownFile} from '../claude/memory/markdown.js';
import {searchedFiles} from '../memory/copies.js';
import {memoryFiles, isInjected, type Memory} from '../memory/memory.js';
import {findTerm, toLoosePattern, type Range} from './matcher.js';
import {isPlainWord, type Term} from './query.js';
import {createSnippet, type Snippet} from './snippet.js';
import {typoCorrections, splitInHalves, mayBeMisspelt} from './spellings.js';

export type MemoryMatch = {
	path: string;
	line: number;
	snippet: Snippet;
	/** Whether the line is in the agent's prompt from the start. */
	injected: boolean;
	isPastCutOff: boolean;
};

type MatchingLine = {file: MarkdownFile; line: number; column: number; text: string; terms: Set<Term>};

export const matchLimit = 50;

// The ranges of Unicode that may hold letters. They leave out the dashes, arrows and ticks that nearly every note has, which need no
// folding.
const foreignLetter = /[\u0080-\u1FFF\u2070-\u218F\u2C00-\uFFFF]/;

// The picker searches the same files at every key, so their folded text is kept.
const foldedFiles = new WeakMap<MarkdownFile, string>();
const firstWordPatterns = new WeakMap<Term, RegExp>();

export function memoryHasTerm(memory: Memory, term: Term): boolean {
	return searchedFiles(memory).some(file => mayContain(file, term) && findInText(withoutFrontMatterKeys(file).text, term, 1).length > 0);
}

export function foldedTexts(memory: Memory): string[] {
	return searchedFiles(memory).map(file => foldedText(file));
}

/** The corrections of a term, and the longer words that it begins, among those in the texts. The texts must have no accents. */
export function findNearWords(texts: string[], term: Term): string[] {
	if (!mayBeMisspelt(term) || !isPlainWord(term)) {
		return [];
	}

	const corrections = new Set(typoCorrections(term));
	const half = new RegExp(splitInHalves(term.text).join('|'), 'i');
	const rows = texts.filter(text => half.test(text)).flatMap(text => text.split('\n').filter(row => half.test(row)));
	return rows.flatMap(row => splitWords(fold(row))).filter(word => word !== term.text && (corrections.has(word) || word.startsWith(term.text)));
}

/** A line with the query's words in a row comes first, and then those with more of the terms. Among equals, those of MEMORY.md come before those of notes. */
export function findMatchingLines(memory: Memory, wanted: Term[], {limit = matchLimit, quotation}: {limit?: number; quotation?: Term} = {}): MemoryMatch[] {
	const terms = wanted.filter(({isFiller}) => !isFiller);
	const sought = quotation ? [...terms, quotation] : terms;
	const lines: MatchingLine[] = [];
	for (const file of searchedFiles(memory)) {
		const possible = sought.filter(term => mayContain(file, term));
		lines.push(...possible.length === 0 ? [] : findLines(file, possible, terms.length === 1 ? limit : matchLimit));
		if (lines.filter(line => line.terms.size === sought.length).length >= limit) {
			break;
		}
	}

	return lines.sort((a, b) => b.terms.size - a.terms.size).slice(0, limit).map(({file, line, column, text}) => ({
		path: file.path,
		line,
		snippet: createSnippet(text, terms),
		injected: isInjected(memory, file.path, line, column),
		isPastCutOff: file.path === memory.memoryIndex?.path && isPastCutOff(memory.memoryIndex.cutOff, line, column),
	}));
}

/** What to show and open for a memory that matched only by its name. */
export function firstLine(memory: Memory): MemoryMatch {
	const [{path, text}] = memoryFiles(memory) as [MarkdownFile];
	return {
		path, line: 1, snippet: createSnippet(text.split('\n', 1)[0]!, []), injected: isInjected(memory, path, 1), isPastCutOff: false,
	};
}

function findLines(file: MarkdownFile, terms: Term[], limit: number): MatchingLine[] {
	const {text, bodyLine} = withoutFrontMatterKeys(file);
	const found = terms.flatMap(term => findInText(text, term, limit * 10).map(([start, end]) => ({term, start, end}))).sort((a, b) => a.start - b.start);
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

	// A note's front matter mostly repeats its body, so a line of it is kept only when it has terms that no line of the body has.
	const body = [...lines.values()].filter(entry => entry.line >= bodyLine);
	return [...lines.values()].filter(entry => entry.line >= bodyLine || !body.some(other => [...entry.terms].every(term => other.terms.has(term))));
}

/** `findTerm` is slow over a whole file, so it is given only the likely lines. A phrase may span two lines, and needs the whole text. */
function findInText(text: string, term: Term, limit: number): Range[] {
	if (term.text.includes(' ')) {
		return findTerm(term, text, limit);
	}

	const ranges: Range[] = [];
	let offset = 0;
	for (const row of text.split('\n')) {
		for (const [start, end] of hasFirstWord(roughlyFolded(row), term) ? findTerm(term, row, limit - ranges.length) : []) {
			ranges.push([offset + start, offset + end]);
		}

		if (ranges.length >= limit) {
			break;
		}

		offset += row.length + 1;
	}

	return ranges;
}

/** A quick test that rules out most files. */
function mayContain(file: MarkdownFile, term: Term): boolean {
	return hasFirstWord(foldedText(file), term);
}

function foldedText(file: MarkdownFile): string {
	return getOrAdd(foldedFiles, file, () => roughlyFolded(file.text));
}

/** Removes accents only. The patterns that are run on the result ignore case. */
function roughlyFolded(text: string): string {
	return foreignLetter.test(text) ? text.replaceAll(/[\u0080-\uFFFF]+/g, run => fold(run)) : text;
}

function hasFirstWord(text: string, term: Term): boolean {
	return getOrAdd(firstWordPatterns, term, () => new RegExp(toLoosePattern([term.words[0] ?? '', ...term.spellings ?? []]), 'i')).test(text);
}

/**
Every note has front matter keys such as `name:` and `type:`, so a search for those words would match them all. Line numbers are kept.
*/
function withoutFrontMatterKeys({text}: MarkdownFile): {text: string; bodyLine: number} {
	const {body, bodyLine} = splitFrontMatter(text);
	const keys = /^ *(?:(?:metadata|type|node_type|originSessionId|modified):.*|(?:name|description):)/gm;
	const head = text.slice(0, text.length - body.length).replaceAll(keys, '');
	return {text: head + body, bodyLine};
}
