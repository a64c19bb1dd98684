// The types and helpers with which the files in content/ describe the demo's sessions, step by step.
import type {JsonObject} from '../basics/json.js';
import type {SessionKind} from '../claude/records/message.js';
import type {Task} from '../claude/state/tasks.js';

export type Step
	= | {type: 'prompt'; text: string; hasImage?: boolean}
		| {type: 'reply' | 'thinking' | 'compaction' | 'recap'; text: string}
		| {type: 'error'; text: string; error?: string}
		| {type: 'message'; from: string; text: string}
		| {type: 'attachment'; attachment: JsonObject}
		| {type: 'clear'}
		| ToolStep
		| RunStep
		| {type: 'rewound'; steps: Step[]};

/** A call without `output` is still running, or never finished. `file` is relative to the session's directory or to `~`. */
export type ToolStep = {
	type: 'tool';
	name: string;
	input: JsonObject;
	file?: string;
	/** What the file held, unless an earlier step has shown that. */
	original?: string;
	output?: string;
	isError?: boolean;
	isDenied?: boolean;
	details?: JsonObject;
};

export type RunStep = {type: 'run'; agent: string; description: string; task: string; steps: Step[]; report: string};

export type Script = {
	/** The id is made from this, so that it never changes. */
	key: string;
	/** Under `~/work`. */
	directory: string;
	branch?: string;
	name?: string;
	title?: string;
	kind?: SessionKind;
	agent?: string;
	/** How long ago its last message was written. */
	age: number;
	/** Unless this says otherwise, it was left with `/exit`. */
	state?: 'busy' | 'idle' | 'waiting' | 'shutdown' | 'uncertain' | 'killed' | 'expired';
	isPinned?: boolean;
	/** The key of an earlier script. */
	forkOf?: string;
	pullRequest?: number;
	tag?: string;
	tasks?: Task[];
	/** `lead` is the key of the script that started it. */
	teammate?: {name: string; lead: string};
	steps: Step[];
};

export const you = (text: string, hasImage = false): Step => ({type: 'prompt', text, hasImage});
export const claude = (text: string): Step => ({type: 'reply', text});
export const thinking = (text: string): Step => ({type: 'thinking', text});
export const grep = (pattern: string, output: string): Step => ({type: 'tool', name: 'Grep', input: {pattern}, output});
export const bash = (command: string, output?: string): Step => ({type: 'tool', name: 'Bash', input: {command}, output});
export const failing = (command: string, output: string): Step => ({
	type: 'tool', name: 'Bash', input: {command}, output: `Exit code 1\n${output}`, isError: true,
});
export const subagent = (run: Omit<RunStep, 'type'>): Step => ({type: 'run', ...run});

export const recap = (text: string): Step => ({type: 'recap', text});
export const message = (from: string, text: string): Step => ({type: 'message', from, text});

/** The same call, before it has been allowed. */
export const unanswered = (call: ToolStep): Step => ({...call, output: undefined});

export function denied(command: string): Step {
	return {type: 'tool', name: 'Bash', input: {command}, output: 'This command requires approval', isError: true, isDenied: true};
}

export function background(command: string, description: string): Step {
	const details = {backgroundTaskId: 'b7k2m9q4x'};
	return {type: 'tool', name: 'Bash', input: {command, description}, output: `Command running in background with ID: ${details.backgroundTaskId}`, details};
}

export function schedule(cron: string, prompt: string): Step {
	const details = {id: '4c1e9a70', recurring: true, durable: false};
	return {type: 'tool', name: 'CronCreate', input: {cron, prompt}, output: `Scheduled recurring job ${details.id}`, details};
}

export function commit(branch: string, sha: string, subject: string): Step {
	const details = {gitOperation: {commit: {sha, kind: 'committed', branch}}};
	return {type: 'tool', name: 'Bash', input: {command: `git add -A && git commit -m "${subject}"`}, output: `[${branch} ${sha}] ${subject}`, details};
}

export function read(file: string, content: string): Step {
	return {type: 'tool', name: 'Read', file, original: content, input: {}, output: content.split('\n').map((text, index) => `${index + 1}\t${text}`).join('\n')};
}

export function write(file: string, content: string): Step {
	return {type: 'tool', name: 'Write', file, input: {content}, output: 'File created successfully.', details: {type: 'create'}};
}

/** `lines` are one hunk of a unified diff, which begins at line `start`. */
export function edit(file: string, start: number, lines: string[], original?: string): ToolStep {
	const without = (mark: string) => lines.filter(text => !text.startsWith(mark)).map(text => text.slice(1));
	const [before, after] = [without('+'), without('-')];
	return {
		type: 'tool',
		name: 'Edit',
		file,
		original,
		input: {old_string: before.join('\n'), new_string: after.join('\n')},
		output: 'The file has been updated successfully.',
		details: {structuredPatch: [{oldStart: start, oldLines: before.length, newStart: start, newLines: after.length, lines}]},
	};
}
