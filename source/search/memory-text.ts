// Finds a query's terms in the lines of a memory's files.
import {getOrAdd} from '../basics/maps.js';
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

type MatchingLine = {file: MarkdownFile; line: number; column: number; text: string; terms: Set<Term>};

export const matchLimit = 50;

// The picker searches the same files at every key.
const foldedFiles = new WeakMap<MarkdownFile, string>();
const foldedRuns = new Map<string, string>();

export function holdsTerm(memory: Memory, term: Term): boolean {
	return filesOf(memory).some(file => mayHold(file, term) && hasTerm(term, withoutKeys(file).text));
}

/** Lines with more of the terms come first, and among equals those of the index. */
export function matchingLines(memory: Memory, terms: Term[], limit = matchLimit): MemoryMatch[] {
	const lines: MatchingLine[] = [];
	for (const file of filesOf(memory)) {
		const possible = terms.filter(term => mayHold(file, term));
		lines.push(...possible.length === 0 ? [] : linesIn(file, possible));
		if (lines.filter(line => line.terms.size === terms.length).length >= limit) {
			break;
		}
	}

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
	const {text, bodyLine} = withoutKeys(file);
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
	const folded = foldedText(file);
	return words.every(word => {
		const middle = Math.floor(word.length / 2);
		return spellings ? folded.includes(word.slice(0, middle)) || folded.includes(word.slice(middle + 1)) : folded.includes(word);
	});
}

// Nearly every note has a dash or a curly quote, and folding the whole of it would cost more than reading it.
function foldedText(file: MarkdownFile): string {
	const folded = foldedFiles.get(file) ?? file.text.replaceAll(/[\u0080-\uFFFF]+/g, run => run.length > 2 ? fold(run) : getOrAdd(foldedRuns, run, () => fold(run))).toLowerCase();
	foldedFiles.set(file, folded);
	return folded;
}

/** Every note has these keys, so they would match every note. Line numbers are kept. */
function withoutKeys({text}: MarkdownFile): {text: string; bodyLine: number} {
	const {body, bodyLine} = splitFrontMatter(text);
	const head = text.slice(0, text.length - body.length).replaceAll(/^ *(?:(?:metadata|type|node_type|originSessionId|modified):.*|(?:name|description):)/gm, '');
	return {text: head + body, bodyLine};
}
