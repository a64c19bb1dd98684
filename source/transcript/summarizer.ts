// Folds records into a summary. Its state is plain data, so a later process can carry on from it.
import {day} from '../basics/time.js';
import type {Message} from '../claude/records/message.js';
import {readRecord, type TranscriptRecord} from '../claude/records/record.js';
import type {ParsedLine} from '../jsonl/records.js';
import {Branches, type BranchState, type Chain} from './branches.js';
import {addCost, trackBudget, type CostState} from './cost.js';
import {trackEdit, type EditState, type FileEdit} from './edits.js';
import {addActivity, addContextSize, addLaunch, addOrigin, addTeam, isInherited, type EnvelopeState} from './envelope.js';
import {afterOperation, undeliveredIn} from './queue.js';
import {trackRead} from './note-reads.js';
import {emptySummary, type Summary} from './summary.js';
import {addLeafSummary, trackLeaf, trackTitle, type TitleState} from './title.js';
import {startsTurn, trackTurn, type TurnState} from './turns.js';
import {addUsage, type Responses} from './usage.js';
import {endShell, trackWork, summarizeWork, type WorkState} from './work.js';

export type {FileEdit} from './edits.js';

export type SummarizerState = EditState & EnvelopeState & WorkState & CostState & TitleState & TurnState & {
	branches?: BranchState;
	responses: Responses;
	pendingReads?: FileEdit[];
};

type NewRecord = {record: TranscriptRecord; start: number; end: number};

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
			...summarizeWork(this.state),
			foreignTitles: pendingSummaries.length > 0 ? [...pendingSummaries] : undefined,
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
				addLeafSummary(this.state, record, this.branches);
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
			startsTurn: isOwn && contents.some(content => startsTurn(content)),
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
				trackTurn(this.state, content, message);
				trackTitle(this.state, content);
				trackWork(this.state, content, message, isInherited(message, this.id));
			}
		}

		return true;
	}

	private addEnvelope(message: Message, start: number, isOwn: boolean): void {
		const {summary, responses} = this.state;
		const {uuid, response} = message;
		addLaunch(this.state, message);
		addActivity(summary, message, this.latestTime);
		addOrigin(summary, message, this.id);
		if (response) {
			addUsage(summary, responses, response);
		}

		// Older releases wrote subagents' runs into the session's own file.
		if (isOwn) {
			addTeam(summary, message);
			addContextSize(summary, message, start);
			trackBudget(this.state, message);
		}

		trackLeaf(this.state, uuid);
	}
}
