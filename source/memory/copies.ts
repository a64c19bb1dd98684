// Git puts a copy of committed memory into every worktree. This folds the copies that are the same, and compares the rest with the main checkout's.
import path from 'node:path';
import {getOrAdd} from '../basics/maps.js';
import type {MarkdownFile} from '../claude/memory/markdown.js';
import {findCheckout} from '../claude/paths.js';
import {getSubfolder, memoryFiles, type Memory} from './memory.js';

/** A file that differs between the main checkout's memory and a worktree's. A text is absent where that side lacks the file. */
type DifferingFile = {name: string; inMain?: string; inCopy?: string};

const ownLinesCache = new WeakMap<Memory, MarkdownFile[]>();

/**
One memory for each set of identical copies: the main checkout's, if it is among them. It takes over the others' paths,
so that a run or a write in a worktree counts for it. A copy that differs stays, and points to the main checkout's.
*/
export function foldCopies(memories: Memory[]): Memory[] {
	return groupAcrossWorktrees(memories).flatMap(({main, all}) => {
		const folded = groupIdentical(all).map(group => mergeCopies(group));
		const foldedMain = main && folded[0];
		return folded.map(memory => foldedMain && memory !== foldedMain ? {...memory, differsFrom: foldedMain} : memory);
	});
}

/** Every memory, with `copyOf` on those that are the same as the main checkout's. */
export function markCopies(memories: Memory[]): Memory[] {
	return groupAcrossWorktrees(memories).flatMap(({main, all}) => {
		const copies = new Set(main && groupIdentical(all)[0]!.slice(1));
		return all.map(memory => copies.has(memory) ? {...memory, copyOf: main!.directory} : memory);
	});
}

/** Where a path inside a linked worktree lies in the main checkout. Any other path is returned as it is. */
export function pathInMainCheckout(file: string): string {
	const checkout = findCheckout(file);
	return checkout && checkout.root !== checkout.mainRoot ? path.join(checkout.mainRoot, path.relative(checkout.root, file)) : file;
}

export function listDifferingFiles(main: Memory, copy: Memory): DifferingFile[] {
	const [mainTexts, copyTexts] = [textsByName(main), textsByName(copy)];
	return [...new Set([...mainTexts.keys(), ...copyTexts.keys()])]
		.map(name => ({name, inMain: mainTexts.get(name), inCopy: copyTexts.get(name)}))
		.filter(({inMain, inCopy}) => inMain !== inCopy);
}

/**
The files that are searched and checked for stale lines. In a copy that differs, only the lines that the worktree added are left.
The others are found in the main checkout, unless they have been corrected or removed there.
*/
export function searchedFiles(memory: Memory): MarkdownFile[] {
	const {differsFrom, atMergeBase} = memory;
	return differsFrom ? getOrAdd(ownLinesCache, memory, () => blankSharedLines(memory, atMergeBase ? [differsFrom, atMergeBase] : [differsFrom])) : memoryFiles(memory);
}

function blankSharedLines(copy: Memory, others: Memory[]): MarkdownFile[] {
	const otherTexts = others.map(other => textsByName(other));
	return memoryFiles(copy).map(file => {
		const shared = new Set(otherTexts.flatMap(texts => texts.get(path.relative(copy.directory, file.path))?.split('\n') ?? []));
		const lines = file.text.split('\n').map(row => shared.has(row.replace(/\r$/, '')) ? '' : row);
		return {path: file.path, text: lines.join('\n')};
	});
}

/** The memories that have the same path within the checkouts of one repository. `all` starts with `main`, if there is one. */
function groupAcrossWorktrees(memories: Memory[]): Array<{main?: Memory; all: Memory[]}> {
	const groups = new Map<string, Memory[]>();
	for (const memory of memories) {
		const cwd = getSubfolder(memory);
		const directory = cwd === undefined ? memory.directory : path.join(pathInMainCheckout(cwd), path.relative(cwd, memory.directory));
		getOrAdd(groups, directory, () => []).push(memory);
	}

	return [...groups].map(([directory, group]) => {
		const main = group.find(memory => memory.directory === directory);
		return {main, all: main ? [main, ...group.filter(memory => memory !== main)] : group};
	});
}

function groupIdentical(memories: Memory[]): Memory[][] {
	const groups = new Map<string, Memory[]>();
	for (const memory of memories) {
		// Most memories have no copy, and a search must not pay to serialise those.
		const content = memories.length === 1 ? '' : JSON.stringify([memory.obstacle?.kind, memory.problem, ...textsByName(memory)]);
		getOrAdd(groups, content, () => []).push(memory);
	}

	return [...groups.values()];
}

function mergeCopies([first, ...copies]: Memory[]): Memory {
	const worktrees = copies.flatMap(copy => copy.cwds);
	return copies.length === 0
		? first!
		: {
			...first!,
			aliases: [...first!.aliases, ...copies.flatMap(copy => [copy.directory, ...copy.aliases])],
			cwds: [...first!.cwds, ...worktrees],
			worktrees,
		};
}

/** Git may check out the same file with other line endings, which is no difference. */
function textsByName(memory: Memory): Map<string, string> {
	return new Map(memoryFiles(memory).map(file => [path.relative(memory.directory, file.path), file.text.replaceAll('\r\n', '\n')]));
}
