// The system prompt and instruction files that a run was given, from the attachments that Claude Code 2.1.358 writes.
// Older releases record none of it.
import {
	asArray, asObject, asText, asTime, type JsonObject,
} from '../../basics/json.js';
import {skim} from './skim.js';

export type InstructionFile = {
	path: string;
	content: string;
	/** It is the `MEMORY.md` of the project's auto memory. */
	isAutoIndex: boolean;
	/** Given later, once the run had read a file that it applies to. */
	isNested: boolean;
};

/** What was in a run's context from one moment on. */
export type RunContext = {
	time?: number;
	/** Absent with `--system-prompt-snapshot off`. `memory` is absent for an agent that was given none. */
	prompt?: {memory?: {directory: string; index: string}};
	instructions: InstructionFile[];
};

export type RunContexts = {
	/** The context at the run's first reply. */
	first: RunContext;
	/** The context after the last resume or compaction. */
	latest: RunContext;
	/** The run has been compacted since `latest`, so its next turn will be given everything afresh. */
	isCompacted: boolean;
};

const indexHeading = '\n## MEMORY.md\n\n';
const emptyIndex = 'Your MEMORY.md is currently empty.';
const cutOffWarning = /\n\n> WARNING: MEMORY\.md is [^\n]*$/;

export function readRunContexts(transcript: string): RunContexts | undefined {
	let given: RunContexts | undefined;
	for (const context of readContexts(transcript)) {
		if (context === 'compacted') {
			given &&= {...given, isCompacted: true};
		} else {
			given = {first: given?.first ?? context, latest: context, isCompacted: false};
		}
	}

	return given;
}

/** Reads no further than the first reply. */
export function readFirstContext(transcript: string): RunContext | undefined {
	const [first] = readContexts(transcript);
	return first === 'compacted' ? undefined : first;
}

/** A `MEMORY.md` as it was given to a run, without the warning that stands for the lines that were cut off. */
export function withoutWarning(index: string): string {
	return index.replace(cutOffWarning, '');
}

/** The attachments before one reply make one context. */
function * readContexts(transcript: string): Generator<RunContext | 'compacted'> {
	let context: RunContext = {instructions: []};
	let isNew = false;
	const mayMatter = (line: string) => /"(?:instructions|prompt_snapshot|nested_memory|compact_boundary)"/.test(line)
		|| (isNew && line.includes('"assistant"'));
	for (const {value: record} of skim(transcript, mayMatter)) {
		const next = record.type === 'attachment' ? withAttachment(context, asObject(record.attachment)) : undefined;
		if (next) {
			context = {...next, time: asTime(record.timestamp)};
			isNew = true;
		} else if (record.type === 'assistant' && isNew) {
			isNew = false;
			yield context;
		} else if (record.subtype === 'compact_boundary') {
			yield * isNew ? [context] : [];
			isNew = false;
			yield 'compacted';
		}
	}

	yield * isNew ? [context] : [];
}

function withAttachment(context: RunContext, attachment: JsonObject): RunContext | undefined {
	switch (attachment.type) {
		case 'prompt_snapshot': {
			return {...context, prompt: {memory: asArray(attachment.systemPrompt).map(part => findMemorySection(asText(part) ?? '')).find(Boolean)}};
		}

		case 'instructions': {
			const files = asArray(attachment.files).flatMap(file => instructionFile(file, false));
			// On a resume, only the files that have changed are recorded.
			const kept = context.instructions.filter(({path}) => attachment.changed === true && !asArray(attachment.removed).includes(path));
			return {...context, instructions: mergeByPath(kept, files)};
		}

		case 'nested_memory': {
			return {...context, instructions: mergeByPath(context.instructions, instructionFile(attachment.content, true))};
		}

		default: {
			return undefined;
		}
	}
}

function findMemorySection(prompt: string): NonNullable<RunContext['prompt']>['memory'] {
	// The agent's own instructions come first, and may have such a heading too.
	const section = /# Persistent Agent Memory\n[^`]*`([^`]+)`/.exec(prompt);
	const start = section ? prompt.indexOf(indexHeading, section.index) : -1;
	if (!section || start === -1) {
		return undefined;
	}

	const index = prompt.slice(start + indexHeading.length);
	return {directory: section[1]!.replace(/[\\/]$/, ''), index: index.startsWith(emptyIndex) ? '' : index};
}

function instructionFile(value: unknown, isNested: boolean): InstructionFile[] {
	const {path, content, type} = asObject(value);
	return typeof path === 'string' && typeof content === 'string' ? [{path, content, isAutoIndex: type === 'AutoMem', isNested}] : [];
}

function mergeByPath(earlier: InstructionFile[], later: InstructionFile[]): InstructionFile[] {
	return [...new Map([...earlier, ...later].map(file => [file.path, file])).values()];
}
