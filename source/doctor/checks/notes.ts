// What is inside a memory: MEMORY.md, its links and the notes.
import path from 'node:path';
import {setImmediate} from 'node:timers/promises';
import {formatCount, plural} from '../../basics/wording.js';
import {characterLimit, lineLimit, nearlyFull} from '../../claude/memory/cut-off.js';
import {suggestReadFix, numberLines} from '../../claude/memory/markdown.js';
import {memoryIndexName} from '../../claude/memory/notes.js';
import {memoryFiles, type MemoryIndex, type Memory} from '../../memory/memory.js';
import {describeNotes, largeNoteCharacters, resolveLinks, type Note} from '../../memory/notes.js';
import type {CheckContext} from '../check.js';
import type {Finding} from '../finding.js';
import {listSome, agentLabel} from '../wording.js';

export async function checkNotes({agents}: CheckContext): Promise<Finding[]> {
	const findings: Finding[][] = [];
	for (const agent of agents) {
		for (const check of [unreadableFiles, sizeLimit, deadLinks, unlistedNotes, largeNotes]) {
			findings.push(agent.memory ? findOwnFaults(agent.memory, memory => check(memory, agentLabel(agent))) : []);
			// The picker's searches share this thread, and get a turn.
			await setImmediate();
		}
	}

	return findings.flat();
}

/** A fault that a worktree's copy was checked out with is for the main checkout to fix, or has been fixed there. */
function findOwnFaults(memory: Memory, check: (memory: Memory) => Finding[]): Finding[] {
	const identify = ({check, path, message}: Finding) => [check, path, check === 'dead-link' && message].join('\0');
	const inherited = new Set(memory.atMergeBase && check(memory.atMergeBase).map(finding => identify(finding)));
	return check(memory).filter(finding => !inherited.has(identify(finding)));
}

function unreadableFiles(memory: Memory, label: string): Finding[] {
	return [{path: memory.directory, problem: memory.problem}, ...memoryFiles(memory)].filter(file => file.problem !== undefined).map(file => {
		const isWhole = file.path === memory.directory || file.path === memory.memoryIndex?.path;
		return {
			check: 'memory-unreadable',
			severity: isWhole ? 'error' : 'warning',
			path: file.path,
			message: `${isWhole ? 'The memory' : 'A note'} of ${label} cannot be read: ${file.problem}. What it holds is likely to be lost on the agent too.`,
			fix: suggestReadFix(file.path),
		};
	});
}

function sizeLimit(memory: Memory, label: string): Finding[] {
	const {memoryIndex} = memory;
	if (!memoryIndex || memoryIndex.cutOff.usage < nearlyFull) {
		return [];
	}

	const {counted, isTruncated, lastInjectedLine, cutAtColumn, usage} = memoryIndex.cutOff;
	const firstLost = cutAtColumn === undefined ? lastInjectedLine + 1 : lastInjectedLine;
	const isByLines = counted.lines / lineLimit >= counted.characters / characterLimit;
	const size = isByLines
		? `${plural(counted.lines, 'line')}, and the limit is ${lineLimit}`
		: `${plural(counted.characters, 'character')}, and the limit is ${formatCount(characterLimit)}`;
	const fix = `Keep one short line per entry in ${memoryIndexName}: move detail into topic notes, and remove what is stale.`;
	return [isTruncated
		? {
			check: 'index-cut-off',
			severity: 'error',
			path: memoryIndex.path,
			line: firstLost,
			message: `${label} ${describeLostLines(memory, memoryIndex)} The file has ${size}.`,
			fix,
			cost: memoryIndex.cutOff.lines - firstLost + 1,
		}
		: {
			check: 'index-nearly-full',
			severity: 'warning',
			path: memoryIndex.path,
			message: `The MEMORY.md of ${label} is ${Math.floor(usage * 100)}% full: it has ${size}. What is added past the limit will not be loaded.`,
			fix,
		}];
}

function describeLostLines(memory: Memory, memoryIndex: MemoryIndex): string {
	const {lastInjectedLine, cutAtColumn, removedLines} = memoryIndex.cutOff;
	const titles = new Map(resolveLinks(memory, memoryIndex).toReversed().map(link => [link.line, link.text]));
	const removed = new Set(removedLines);
	const lost = numberLines(memoryIndex.text).filter(row => row.number > lastInjectedLine && row.text.trim() !== '' && !removed.has(row.number));
	const entries = lost.map(({number, text}) => {
		// Backticks mark code in a message, and one that lost its partner to the cut would mark the wrong words.
		const entry = (titles.get(number) ?? text.trim().replace(/^(?:[-*+]|#+) +/, '')).replaceAll('`', '');
		return `“${entry.length > 60 ? `${entry.slice(0, 59).replace(/\p{Surrogate}$/u, '')}…` : entry}”`;
	});
	const parts = [cutAtColumn !== undefined && `the end of line ${lastInjectedLine}`, lost.length > 0 && `the last ${plural(lost.length, 'line')}`].filter(Boolean);
	const examples = lost.length > 0 ? `, from line ${lost[0]!.number} on: ${listSome(entries, 5)}` : '';
	return `never sees ${parts.join(' and ')} of its MEMORY.md${examples}.`;
}

// A [[slug]] may dangle on purpose, to mark a note worth writing.
function deadLinks(memory: Memory, label: string): Finding[] {
	const files = memoryFiles(memory);
	return files.flatMap(file => {
		// A note may cite the project's own files, relative to somewhere else.
		const dead = resolveLinks(memory, file)
			.filter(link => link.path?.endsWith('.md') && link.target === undefined)
			.filter(link => file === memory.memoryIndex || path.dirname(link.path!) === memory.directory);
		const names = [...new Set(dead.map(link => path.relative(memory.directory, link.path!)))];
		return names.length === 0
			? []
			: [{
				check: 'dead-link',
				severity: 'warning',
				path: file.path,
				line: dead[0]!.line,
				message: `${file === memory.memoryIndex ? 'The MEMORY.md' : 'A note'} of ${label} links to ${listSome(names, 10)}, `
					+ `which ${names.length === 1 ? 'does' : 'do'} not exist, so the agent looks in vain.`,
				fix: `Put the note back, or remove the ${dead.length === 1 ? 'link on line' : 'links on lines'} ${listSome([...new Set(dead.map(link => String(link.line)))], 10)}.`,
			}];
	});
}

function unlistedNotes(memory: Memory, label: string): Finding[] {
	if (memory.memoryIndex?.problem !== undefined) {
		return [];
	}

	return describeNotes(memory).filter(note => note.listing === 'unlisted' && note.problem === undefined).map(note => {
		const name = path.relative(memory.directory, note.path);
		return !memory.memoryIndex && name.toLowerCase() === memoryIndexName.toLowerCase()
			? {
				check: 'index-misnamed',
				severity: 'error',
				path: note.path,
				message: `${label} is given none of its memory: this file system tells ${name} from ${memoryIndexName}, and only the latter is loaded.`,
				fix: `Rename it to ${memoryIndexName}.`,
			}
			: {
				check: 'note-unlisted',
				severity: isRetired(note) ? 'note' : 'warning',
				path: note.path,
				message: `${name} is not mentioned in the MEMORY.md of ${label}, so the agent is never told that this note exists.`,
				fix: `Add \`- [${note.title}](${name.replaceAll(' ', '%20')})\` to ${memoryIndexName}, or delete the note.`,
			};
	});
}

/** An agent that splits or replaces a note often leaves a stub, such as “DEPRECATED: see other.md”, and takes it out of MEMORY.md on purpose. */
function isRetired({title, description = '', characters}: Note): boolean {
	return characters < 1000 && /\b(?:deprecated|obsolete|superseded|archived|retired|(?:moved|merged) (?:in)?to|split (?:on|into))\b/i.test(`${title} ${description}`);
}

function largeNotes(memory: Memory, label: string): Finding[] {
	return memory.notes.filter(({text}) => text.length >= largeNoteCharacters).map(({path: file, text}) => ({
		check: 'note-large',
		severity: 'note',
		path: file,
		message: `${path.basename(file)} of ${label} has ${plural(text.length, 'character')}. Opening it fills much of the agent’s context, or gives it only a part.`,
		fix: 'Split it by topic, and remove what is only a log of past work.',
	}));
}
