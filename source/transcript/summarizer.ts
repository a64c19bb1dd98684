// Folds records into a summary. Its state is plain data, so a later process can carry on from it.
import type {Content} from '../claude/entry.js';
import type {Message} from '../claude/message.js';
import {readRecord, type TranscriptRecord} from '../claude/record.js';
import type {ParsedLine} from '../jsonl/records.js';
import {Branches, type BranchState, type Chain} from './branches.js';
import {trackEdit, type EditState, type FileEdit} from './edits.js';
import {afterDelivery, afterOperation, undeliveredIn, type Queue} from './queue.js';
import {trackRead} from './note-reads.js';
import {remember} from './remember.js';
import {emptySummary, type Ending, type Summary} from './summary.js';
import {addUsage, type Responses} from './usage.js';

export type {FileEdit} from './edits.js';

export type SummarizerState = EditState & {
	branches?: BranchState;
	responses: Responses;
	pendingReads?: FileEdit[];
	queue: Queue;
	/** `summary` records whose leaf has not been seen. They are often written before it. */
	pendingSummaries: Array<{leaf: string; text: string}>;
};

export type NewRecord = {record: TranscriptRecord; start: number; end: number};

const firstPromptLength = 1000;
const remembered = {cwds: 32, pendingSummaries: 256};

export class Summarizer {
	private readonly state: SummarizerState;
	private readonly branches: Branches;
	private edits: FileEdit[] = [];
	private reads: FileEdit[] = [];

	/** `id` is the session's, from the file's name; a subagent run has none. */
	constructor(private readonly id: string | undefined, earlier?: {state: SummarizerState; loadChain: () => Chain}) {
		this.state = earlier?.state ?? {
			summary: emptySummary(), responses: [], pendingEdits: [], editedPaths: [], queue: [], pendingSummaries: [],
		};
		this.branches = new Branches(this.state.branches, earlier?.loadChain);
	}

	/** Returns the line's records, less those that were in the file before. */
	add({records, fault}: ParsedLine): NewRecord[] {
		if (fault) {
			this.state.summary.faults[fault]++;
		}

		return records
			.map(({value, start, end}) => ({record: readRecord(value), start, end}))
			.filter(record => this.addRecord(record));
	}

	summary(): Summary {
		const {summary, queue} = this.state;
		const undelivered = undeliveredIn(queue);
		return {
			...summary,
			prompts: summary.prompts + undelivered.length,
			rewound: this.branches.rewound(),
			repeats: this.branches.state.repeats,
			undelivered,
		};
	}

	/** What is needed to carry on later. The edits, the reads of notes and the chain are those since the last checkpoint. */
	checkpoint(): {state: SummarizerState; edits: FileEdit[]; reads: FileEdit[]; chain: Chain} {
		const {edits, reads} = this;
		this.edits = [];
		this.reads = [];
		return {state: {...this.state, branches: this.branches.state}, edits, reads, chain: this.branches.takeChain()};
	}

	private addRecord({record, start, end}: NewRecord): boolean {
		const {summary} = this.state;
		switch (record.type) {
			case 'message': {
				return this.addMessage(record, start, end);
			}

			case 'facts': {
				Object.assign(summary, record.facts);
				break;
			}

			case 'summary': {
				this.addLeafSummary(record.leaf, record.text);
				break;
			}

			case 'queue': {
				this.state.queue = afterOperation(this.state.queue, record, start);
				break;
			}

			case 'left': {
				summary.wasLeft = true;
				summary.cost = record.cost ?? summary.cost;
				break;
			}

			case 'terminal': {
				summary.isLastRunHeadless = false;
				break;
			}

			case 'unknown': {
				summary.faults.unknown++;
				break;
			}

			case 'bookkeeping': {
				break;
			}
		}

		return true;
	}

	private addMessage(message: Message, start: number, end: number): boolean {
		const {uuid, parent, contents} = message;
		const isOwn = this.id === undefined || !message.isSidechain;
		const startsTurn = isOwn && contents.some(content => opensTurn(content));
		if (uuid !== undefined && !this.branches.add({
			uuid, parent: isOwn ? parent : undefined, start, end, startsTurn,
		})) {
			return false;
		}

		this.addEnvelope(message);
		if (message.response) {
			addUsage(this.state.summary.tokens, this.state.responses, message.response);
		}

		for (const content of contents) {
			const edit = trackEdit(this.state, content, message, start);
			if (edit) {
				this.edits.push(edit);
			}

			const read = trackRead(this.state, content, message, start);
			if (read) {
				this.reads.push(read);
			}

			if (isOwn) {
				this.addContent(content, message);
			}
		}

		return true;
	}

	private addEnvelope({uuid, kind, cwd, branch, version, sessionId, origin, agent, timestamp, contents}: Message): void {
		const {summary, pendingSummaries} = this.state;
		summary.kind ??= kind;
		summary.isLastRunHeadless = kind === 'headless';
		summary.wasLeft = false;
		summary.branch = branch ?? summary.branch;
		summary.version = version ?? summary.version;
		summary.recordedId ??= sessionId;
		summary.leafSummary = pendingSummaries.findLast(({leaf}) => leaf === uuid)?.text ?? summary.leafSummary;
		if (this.id === undefined) {
			summary.agent ??= agent;
		} else if (origin !== undefined && origin !== this.id) {
			summary.forkOf = origin;
		}

		if (cwd !== undefined && summary.cwds.length < remembered.cwds && !summary.cwds.includes(cwd)) {
			summary.cwds.push(cwd);
		}

		// Opening a session may add attachments, which are no activity.
		if (timestamp !== undefined && contents.length > 0) {
			summary.startedAt = Math.min(timestamp, summary.startedAt ?? timestamp);
			summary.lastActiveAt = Math.max(timestamp, summary.lastActiveAt ?? timestamp);
		}
	}

	private addContent(content: Content, {response}: Message): void {
		const {summary} = this.state;
		summary.entries++;
		summary.model = response?.model ?? summary.model;
		summary.ending = endingAfter(content, response?.callsTools ?? false) ?? summary.ending;
		if (content.kind === 'prompt' || (content.kind === 'command' && content.isCustom)) {
			summary.prompts++;
			summary.firstPrompt ??= content.text.slice(0, firstPromptLength).toWellFormed();
			this.state.queue = afterDelivery(this.state.queue, content.text);
		} else if (content.kind === 'command' && content.text === '/clear' && summary.entries === 1) {
			summary.isAfterClear = true;
		}

		if (content.kind === 'command' || content.kind === 'shell') {
			summary.firstCommand ??= `${content.kind === 'shell' ? '! ' : ''}${content.text.slice(0, firstPromptLength)}`;
		}
	}

	private addLeafSummary(leaf: string, text: string): void {
		if (text !== '' && this.branches.has(leaf)) {
			this.state.summary.leafSummary = text;
		} else if (text !== '') {
			remember(this.state.pendingSummaries, {leaf, text}, remembered.pendingSummaries);
		}
	}
}

function opensTurn(content: Content): boolean {
	return (content.kind === 'prompt' && !content.isMidTurn) || content.kind === 'shell' || (content.kind === 'command' && content.isCustom);
}

/** How the session would have ended had this been its last entry. Local commands change nothing. */
function endingAfter(content: Content, callsTools: boolean): Ending | undefined {
	if (content.kind === 'reply') {
		return content.isAborted || callsTools ? 'cut-off' : 'answered';
	}

	if (content.kind === 'notice') {
		return content.notice === 'error' ? 'failed' : (content.notice === 'interrupted' ? 'cut-off' : undefined);
	}

	const isLocal = content.kind === 'shell' || content.kind === 'output' || (content.kind === 'command' && !content.isCustom);
	return isLocal ? undefined : 'cut-off';
}
