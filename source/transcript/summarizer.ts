// Folds records into a summary. Its state is plain data, so a later process can carry on from it.
import {hashText} from '../basics/hash.js';
import {day} from '../basics/time.js';
import type {Content} from '../claude/entry.js';
import type {Message} from '../claude/message.js';
import {readRecord, type TranscriptRecord} from '../claude/record.js';
import {asTitle} from '../claude/user-text.js';
import type {ParsedLine} from '../jsonl/records.js';
import {Branches, type BranchState, type Chain} from './branches.js';
import {addCost, trackBudget, type CostState} from './cost.js';
import {trackEdit, type EditState, type FileEdit} from './edits.js';
import {addActivity, addContextSize, addLaunch, addTeam, type EnvelopeState} from './envelope.js';
import {afterDelivery, afterOperation, undeliveredIn, type Queue} from './queue.js';
import {trackRead} from './note-reads.js';
import {remember} from './remember.js';
import {emptySummary, type Ending, type StrayTitle, type Summary} from './summary.js';
import {trackTitle, type TitleState} from './title.js';
import {addUsage, type Responses} from './usage.js';
import {endShell, trackWork, workOf, type WorkState} from './work.js';

export type {FileEdit} from './edits.js';

export type SummarizerState = EditState & EnvelopeState & WorkState & CostState & TitleState & {
	branches?: BranchState;
	responses: Responses;
	pendingReads?: FileEdit[];
	queue: Queue;
	/** `summary` records whose leaf has not been seen. They are often written before it. */
	pendingSummaries: StrayTitle[];
};

export type NewRecord = {record: TranscriptRecord; start: number; end: number};

const summariesRemembered = 256;

export class Summarizer {
	private readonly state: SummarizerState;
	private readonly branches: Branches;
	private readonly latestTime = Date.now() + day;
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
		const {summary, queue, pendingSummaries} = this.state;
		const undelivered = undeliveredIn(queue);
		return {
			...summary,
			...workOf(this.state),
			strayTitles: pendingSummaries.length > 0 ? [...pendingSummaries] : undefined,
			prompts: summary.prompts + undelivered.length,
			rewound: this.branches.rewound(),
			parallelTurns: this.branches.state.parallelTurns,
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
				endShell(this.state, record.endedTask);
				break;
			}

			case 'left': {
				summary.wasLeft = true;
				addCost(this.state, record.cost, record.since);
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
		const {uuid, parent, entrypoint, response, contents} = message;
		const isOwn = this.id === undefined || !message.isSidechain;
		if (uuid !== undefined && !this.branches.add({
			uuid,
			parent: isOwn ? parent : undefined,
			start,
			end,
			writer: entrypoint,
			startsTurn: isOwn && contents.some(content => opensTurn(content)),
			isShell: contents[0]?.kind === 'shell',
			isMidTurn: response !== undefined || contents[0]?.kind === 'result',
		})) {
			return false;
		}

		this.addEnvelope(message, start, isOwn);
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

	private addEnvelope(message: Message, start: number, isOwn: boolean): void {
		const {summary, responses, pendingSummaries} = this.state;
		const {uuid, response} = message;
		addLaunch(this.state, message);
		addActivity(summary, message, this.latestTime);
		this.addOrigin(message);
		if (response) {
			addUsage(summary, responses, response);
		}

		// Older releases wrote subagents' runs into the session's own file.
		if (isOwn) {
			addTeam(summary, message);
			addContextSize(summary, message, start);
			trackBudget(this.state, message);
		}

		if (uuid !== undefined && pendingSummaries.length > 0) {
			this.addLeaf(hashText(uuid));
		}
	}

	private addOrigin(message: Message): void {
		const {summary} = this.state;
		if (this.id === undefined) {
			summary.agent ??= message.agent;
		} else if (this.isInherited(message)) {
			summary.forkOf = message.origin;
			summary.forkedAt = undefined;
		} else if (summary.forkOf !== undefined && message.response?.model !== undefined) {
			summary.forkedAt ??= message.timestamp;
		}
	}

	private addLeaf(id: number): void {
		const {summary, pendingSummaries} = this.state;
		const text = pendingSummaries.findLast(({leaf}) => leaf === id)?.text;
		if (text !== undefined) {
			summary.leafSummary = text;
			this.state.pendingSummaries = pendingSummaries.filter(({leaf}) => leaf !== id);
		}
	}

	private addContent(content: Content, message: Message): void {
		const {summary} = this.state;
		const {response} = message;
		summary.entries++;
		summary.model = response?.model ?? summary.model;
		const ending = endingAfter(content, response?.callsTools ?? false);
		if (ending) {
			summary.ending = ending;
			summary.failure = content.kind === 'notice' ? content.failure : undefined;
		}

		if ((content.kind === 'prompt' && !content.isAnswer) || (content.kind === 'command' && content.isCustom)) {
			summary.prompts++;
			summary.recap = undefined;
			this.state.queue = afterDelivery(this.state.queue, content.text);
		} else if (content.kind === 'notice' && content.notice === 'message') {
			this.state.queue = afterDelivery(this.state.queue, content.text);
		} else if (content.kind === 'command' && content.text === '/clear' && summary.entries === 1) {
			summary.isAfterClear = true;
		}

		trackTitle(this.state, content);
		trackWork(this.state, content, message, this.isInherited(message));
	}

	private isInherited({origin}: Message): boolean {
		return this.id !== undefined && origin !== undefined && origin !== this.id;
	}

	private addLeafSummary(leaf: string, text: string): void {
		if (text !== '' && this.branches.has(leaf)) {
			this.state.summary.leafSummary = text;
		} else if (text !== '') {
			remember(this.state.pendingSummaries, {leaf: hashText(leaf), text: asTitle(text)}, summariesRemembered);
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
		return content.notice === 'error' ? 'failed' : (content.notice === 'interrupted' || content.notice === 'message' ? 'cut-off' : undefined);
	}

	const isLocal = content.kind === 'shell' || content.kind === 'output' || (content.kind === 'command' && !content.isCustom);
	return isLocal ? undefined : 'cut-off';
}
