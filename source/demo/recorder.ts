// Plays a script's steps into the records that Claude Code would have written.
import path from 'node:path';
import type {JsonObject} from '../basics/json.js';
import {second} from '../basics/time.js';
import {createRunContext} from './run-context.js';
import {idFor} from './ids.js';
import {claude, you, type RunStep, type Step, type ToolStep} from './script.js';

type RecordingContext = {home: string; cwd: string; envelope: JsonObject; now: number};
type RecordedRun = {agentId: string; meta: JsonObject; records: JsonObject[]};

const model = 'claude-opus-5-6';
const promptPause = 170 * second;
const stepPause = 11 * second;
// Only an image's size is ever shown.
const screenshot = {type: 'image', source: {type: 'base64', media_type: 'image/png', data: 'A'.repeat(64_000)}};

export function totalDuration(steps: Step[]): number {
	return steps.reduce((total, step) => total + pauseBefore(step) + ('steps' in step ? totalDuration(step.steps) : 0), 0);
}

function pauseBefore(step: Step): number {
	return step.type === 'prompt' ? promptPause : stepPause;
}

export class Recorder {
	readonly runs: RecordedRun[] = [];
	readonly typed: Array<{display: string; timestamp: number}> = [];
	private leaf: unknown;
	/** The current content of each file that the session has read or edited. */
	private readonly files = new Map<string, string>();

	/** A fork starts with its parent's `records`. */
	constructor(private readonly id: string, private readonly context: RecordingContext, private time: number, readonly records: JsonObject[] = []) {
		this.leaf = records.at(-1)?.uuid ?? null;
	}

	play(steps: Step[]): void {
		for (const step of steps) {
			this.time += pauseBefore(step);
			this.record(step);
		}
	}

	/** Records the memory and the instructions that an agent has when it starts on these steps. */
	recordAgentContext(agent: string, steps: Step[]): void {
		const {attachments, index} = createRunContext(agent, this.context, this.context.now - this.time, steps);
		this.files.set(index.path, index.content);
		for (const attachment of attachments) {
			this.add({type: 'attachment', attachment});
		}
	}

	private record(step: Step): void {
		switch (step.type) {
			case 'prompt': {
				this.typed.push({display: step.text, timestamp: this.time});
				this.user(step.hasImage ? [{type: 'text', text: step.text}, screenshot] : step.text);
				break;
			}

			case 'reply': {
				this.assistant({type: 'text', text: step.text});
				break;
			}

			case 'thinking': {
				this.assistant({type: 'thinking', thinking: step.text});
				break;
			}

			case 'error': {
				const message = {role: 'assistant', model: '<synthetic>', content: [{type: 'text', text: step.text}]};
				this.add({type: 'assistant', isApiErrorMessage: true, error: step.error, message});
				break;
			}

			case 'recap': {
				this.add({type: 'system', subtype: 'away_summary', content: step.text});
				break;
			}

			case 'message': {
				this.user(`<teammate-message teammate_id="${step.from}">\n${step.text}\n</teammate-message>`);
				break;
			}

			case 'attachment': {
				this.add(step);
				break;
			}

			case 'clear': {
				this.user('<command-name>/clear</command-name>\n<command-message>clear</command-message>\n<command-args></command-args>');
				break;
			}

			case 'compaction': {
				const compactMetadata = {trigger: 'auto', preTokens: 167_204};
				this.add({type: 'system', subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: this.leaf, compactMetadata});
				this.user(step.text, {isCompactSummary: true});
				break;
			}

			case 'tool': {
				this.tool(step);
				break;
			}

			case 'run': {
				this.run(step);
				break;
			}

			case 'rewound': {
				const {leaf} = this;
				this.play(step.steps);
				this.leaf = leaf;
				break;
			}
		}
	}

	private tool({name, input, file, original, output, isError, isDenied, details}: ToolStep): void {
		const filePath = file && path.resolve(this.context.cwd, file.replace(/^~/, () => this.context.home));
		const callId = this.call(name, {file_path: filePath, ...input});
		const before = filePath && (original ?? this.files.get(filePath));
		if (filePath && before !== undefined) {
			this.files.set(filePath, name === 'Edit' ? before.replace(String(input.old_string), () => String(input.new_string)) : before);
		}

		if (output !== undefined) {
			this.user([{type: 'tool_result', tool_use_id: callId, content: output, is_error: isError}], {
				toolUseResult: name === 'Edit' ? {...details, originalFile: before} : details,
				permissionDecision: isDenied ? {decision: 'reject'} : undefined,
			});
		}
	}

	private run({agent, description, task, steps, report}: RunStep): void {
		const callId = this.call('Agent', {description, subagent_type: agent, prompt: task});
		const id = idFor(callId);
		const agentId = `a${id.replaceAll('-', '').slice(0, 16)}`;
		const run = new Recorder(id, {...this.context, envelope: {...this.context.envelope, isSidechain: true, agentId, attributionAgent: agent}}, this.time);
		run.record(you(task));
		run.recordAgentContext(agent, steps);
		run.play(steps);
		run.record(claude(report));
		this.time = run.time;
		this.runs.push({agentId, meta: {agentType: agent, description, toolUseId: callId, finished: true}, records: run.records});
		this.user([{type: 'tool_result', tool_use_id: callId, content: report}], {toolUseResult: {agentId, agentType: agent}});
	}

	private call(name: string, input: JsonObject): string {
		const id = `toolu_${this.nextId()}`;
		this.assistant({type: 'tool_use', id, name, input});
		return id;
	}

	private user(content: unknown, fields?: JsonObject): void {
		this.add({type: 'user', message: {role: 'user', content}, ...fields});
	}

	private assistant(block: JsonObject): void {
		const {length} = JSON.stringify(block);
		const usage = {
			input_tokens: 6,
			output_tokens: 40 + length,
			cache_creation_input_tokens: 900 + length,
			cache_read_input_tokens: 18_000 + (1400 * this.records.length),
		};
		const stopReason = block.type === 'tool_use' ? 'tool_use' : 'end_turn';
		const message = {id: `msg_${this.nextId()}`, role: 'assistant', model, content: [block], stop_reason: stopReason, usage};
		this.add({type: 'assistant', message});
	}

	private add(fields: JsonObject): void {
		const uuid = this.nextId();
		const {cwd, envelope} = this.context;
		const timestamp = new Date(this.time).toISOString();
		this.records.push({parentUuid: this.leaf, isSidechain: false, ...fields, uuid, timestamp, cwd, ...envelope});
		this.leaf = uuid;
	}

	private nextId(): string {
		return this.id.slice(0, -4) + String(this.records.length).padStart(4, '0');
	}
}
