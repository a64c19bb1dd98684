// Folds records into a summary. Its state is plain data, so a later process can carry on from it.
import {hashText} from '../basics/hash.js';
import type {Content} from '../claude/entry.js';
import type {Message, Tokens} from '../claude/message.js';
import {readRecord, type TranscriptRecord} from '../claude/record.js';
import type {ParsedLine} from '../jsonl/records.js';
import {Branches, type BranchState, type Chain} from './branches.js';
import {emptySummary, type Ending, type Summary} from './summary.js';

/** A call that changed a file and did not fail. */
export type FileEdit = {
	path: string;
	callId: string;
	/** Where the call is in the transcript. */
	start: number;
	timestamp?: number;
	/** The session that made the call. In a fork it may be the parent. */
	origin?: string;
};

export type SummarizerState = {
	summary: Summary;
	branches?: BranchState;
	/** The usage of the latest responses. Each line of a response repeats it. */
	responses: Array<{id: string; tokens: Tokens}>;
	pendingEdits: FileEdit[];
	editedPaths: number[];
	queue: Array<{text: number; start: number; isInQueue: boolean}>;
	/** `summary` records whose leaf has not been seen. They are often written before it. */
	pendingSummaries: Array<{leaf: string; text: string}>;
};

export type NewRecord = {record: TranscriptRecord; start: number; end: number};

const firstPromptLength = 1000;
const remembered = {
	responses: 8, pendingEdits: 64, cwds: 32, pendingSummaries: 256,
};

export class Summarizer {
	private readonly state: SummarizerState;
	private readonly branches: Branches;
	private edits: FileEdit[] = [];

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
		const {summary, queue, editedPaths} = this.state;
		return {
			...summary,
			prompts: summary.prompts + queue.length,
			filesEdited: editedPaths.length,
			rewound: this.branches.rewound(),
			repeats: this.branches.state.repeats,
			undelivered: queue.map(({start}) => start),
		};
	}

	/** What is needed to carry on later. The edits and the chain are those since the last checkpoint. */
	checkpoint(): {state: SummarizerState; edits: FileEdit[]; chain: Chain} {
		const {edits} = this;
		this.edits = [];
		return {state: {...this.state, branches: this.branches.state}, edits, chain: this.branches.takeChain()};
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
				this.addQueueOperation(record.operation, record.contents, start);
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
		this.addUsage(message);
		for (const content of contents) {
			this.addEdit(content, message, start);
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
		const {summary, queue} = this.state;
		summary.entries++;
		summary.model = response?.model ?? summary.model;
		summary.ending = endingAfter(content, response?.callsTools ?? false) ?? summary.ending;
		if (content.kind === 'prompt' || (content.kind === 'command' && content.isCustom)) {
			summary.prompts++;
			summary.firstPrompt ??= content.text.slice(0, firstPromptLength).toWellFormed();
			const delivered = queue.findIndex(({text}) => text === hashText(content.text));
			queue.splice(delivered, delivered === -1 ? 0 : 1);
		} else if (content.kind === 'command' && content.text === '/clear' && summary.entries === 1) {
			summary.isAfterClear = true;
		}

		if (content.kind === 'command' || content.kind === 'shell') {
			summary.firstCommand ??= `${content.kind === 'shell' ? '! ' : ''}${content.text.slice(0, firstPromptLength)}`;
		}
	}

	private addUsage({response}: Message): void {
		if (!response) {
			return;
		}

		const {summary, responses} = this.state;
		const counted = responses.find(({id}) => id === response.id);
		for (const key of ['input', 'output', 'cacheRead', 'cacheWrite'] as const) {
			summary.tokens[key] += response.tokens[key] - (counted?.tokens[key] ?? 0);
		}

		if (counted) {
			counted.tokens = response.tokens;
		} else if (response.id !== undefined) {
			remember(responses, {id: response.id, tokens: response.tokens}, remembered.responses);
		}
	}

	private addEdit(content: Content, {timestamp, origin, sessionId}: Message, start: number): void {
		const {pendingEdits, editedPaths} = this.state;
		if (content.kind === 'call' && content.edit) {
			remember(pendingEdits, {
				path: content.edit.path, callId: content.callId, start, timestamp, origin: origin ?? sessionId,
			}, remembered.pendingEdits);
		}

		const index = content.kind === 'result' ? pendingEdits.findIndex(({callId}) => callId === content.callId) : -1;
		const [edit] = index === -1 ? [] : pendingEdits.splice(index, 1);
		if (edit && content.kind === 'result' && !content.isError) {
			this.edits.push(edit);
			const path = hashText(edit.path);
			editedPaths.push(...editedPaths.includes(path) ? [] : [path]);
		}
	}

	private addLeafSummary(leaf: string, text: string): void {
		if (text !== '' && this.branches.has(leaf)) {
			this.state.summary.leafSummary = text;
		} else if (text !== '') {
			remember(this.state.pendingSummaries, {leaf, text}, remembered.pendingSummaries);
		}
	}

	// What is dequeued comes again as a user record, and `popAll` takes it back to the editor.
	// What is removed was absorbed into the running turn, and some releases write nothing more of it.
	private addQueueOperation(operation: string, contents: Content[], start: number): void {
		const {state} = this;
		const oldest = state.queue.find(({isInQueue}) => isInQueue);
		if (operation === 'remove' && oldest) {
			oldest.isInQueue = false;
		} else if (operation === 'dequeue' || operation === 'popAll') {
			state.queue = state.queue.filter(item => operation === 'dequeue' ? item !== oldest : !item.isInQueue);
		}

		for (const content of contents.filter(content => content.kind === 'queued')) {
			state.queue.push({text: hashText(content.text), start, isInQueue: true});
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

function remember<Item>(list: Item[], item: Item, limit: number): void {
	if (list.push(item) > limit) {
		list.shift();
	}
}
