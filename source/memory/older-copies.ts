// A worktree's copy differs from the main checkout's memory as soon as either moves on. What it held when the two parted tells which one did.
import path from 'node:path';
import {isInside} from '../basics/paths.js';
import {findCutOff} from '../claude/memory/cut-off.js';
import {memoryIndexName} from '../claude/memory/notes.js';
import {findCheckout} from '../claude/paths.js';
import {listDifferingFiles} from './copies.js';
import {readHeadStamp, readMergeBaseFiles} from './git.js';
import type {Memory} from './memory.js';

const mergeBases = new Map<string, {stamp: string; texts: Map<string, string>}>();

/** Adds `atMergeBase` and `isOlderCopy` to a copy of committed memory that differs. Git runs for no other. */
export function withMergeBase(memory: Memory): Memory {
	const texts = memory.differsFrom && memory.scope === 'project' ? loadMergeBase(path.dirname(memory.directory)) : [];
	const files = [...texts].map(([path, text]) => ({path, text})).filter(file => file.path.endsWith('.md') && isInside(file.path, memory.directory));
	if (files.length === 0) {
		return memory;
	}

	const index = files.find(file => file.path === path.join(memory.directory, memoryIndexName));
	const atMergeBase = {
		...memory, problem: undefined, memoryIndex: index && {...index, cutOff: findCutOff(index.text, false)}, notes: files.filter(file => file !== index),
	};
	const isOlderCopy = listDifferingFiles(atMergeBase, memory).every(({inMain = '', inCopy = ''}) => inMain.trimEnd() === inCopy.trimEnd());
	return {...memory, atMergeBase, isOlderCopy};
}

/** Git is asked once for all of a worktree's agents, and again only after either HEAD has moved. */
function loadMergeBase(folder: string): Map<string, string> {
	const checkout = findCheckout(folder);
	const stamp = checkout ? `${readHeadStamp(checkout.root)} ${readHeadStamp(checkout.mainRoot)}` : '';
	if (mergeBases.get(folder)?.stamp !== stamp) {
		mergeBases.set(folder, {stamp, texts: readMergeBaseFiles(folder)});
	}

	return mergeBases.get(folder)!.texts;
}
