// Folds records into a summary. Its state is plain data, so a later process can carry on from it.
import {day} from '../basics/time.js';
import {CallTracker} from '../claude/records/call-tracker.js';
import type {Content} from '../claude/records/entry.js';
import type {Message} from '../claude/records/message.js';
import {readRecord, type TranscriptRecord} from '../claude/records/record.js';
import type {ParsedLine} from '../jsonl/records.js';
import {Branches, type BranchState, type Chain} from './branches.js';
import {findBrokenLink} from './broken-links.js';
import {toTrackedCall, toTrackedResult, type FileEdit, type TrackedCall, type TrackedResult} from './calls.js';
import {addCost, trackBudget, type CostState} from './cost.js';
import {addActivity, addContextSize, addLaunch, addOrigin, addTeam, isInherited, type EnvelopeState} from './envelope.js';
import {trackLastTurn} from './last-turn.js';
import {afterOperation, undeliveredIn} from './queue.js';
import {emptySummary, type Summary} from './summary.js';
import {addLeafSummary, trackLeaf, trackTitle, type TitleState} from './title.js';
import {startsTurn, trackTurn, type TurnState} from './turns.js';
import {addUsage, type Responses} from './usage.js';
import {addCompletedCall, endShell, trackWork, summarizeWork, type WorkState} from './work.js';

export type {FileEdit} from './calls.js';

export type SummarizerState = EnvelopeState & WorkState & CostState & TitleState & TurnState & {
	branches?: BranchState;
	responses: Responses;
};

type NewRecord = {record: TranscriptRecord; start: number; end: number};

export class Summarizer {
	private readonly state: SummarizerState;
	private readonly branches: Branches;
	private readonly calls: CallTracker<TrackedCall, TrackedResult>;
	private readonly latestTime = Date.now() + day;
	private edits: FileEdit[] = [];
	private reads: FileEdit[] = [];

	/** `id` is the session's, from the file's name; a subagent run has none. */
	constructor(private readonly id: string | undefined, earlier?: {state: SummarizerState; loadChain: () => Chain}) {
		this.state = earlier?.state ?? {
			summary: emptySummary(), responses: [], unpaired: {calls: [], results: []}, editedPaths: [], queue: [], pendingSummaries: [],
		};
		this.branches = new Branches(this.state.branches, earlier?.loadChain);
		this.calls = new CallTracker(this.state.unpaired);
		this.state.unpaired = this.calls.unpaired;
	}

	/** Returns the line's records, less those that repeat an earlier one. */
	add({records, fault, endsInZeros}: ParsedLine): NewRecord[] {
		if (fault) {
			this.state.summary.faults[fault]++;
		}

		const added = records
			.map(({value, start, end}) => ({record: readRecord(value), start, end}))
			.filter(record => this.addRecord(record));
		// Something was being written when the power failed, so an exit record before it was not the last word.
		if (endsInZeros) {
			this.state.summary.exitedCleanly = false;
		}

		return added;
	}

	summary(): Summary {
		const {summary, queue, pendingSummaries} = this.state;
		const undelivered = undeliveredIn(queue);
		return {
			...summarizeWork(this.state),
			foreignTitles: pendingSummaries.length > 0 ? [...pendingSummaries] : undefined,
			prompts: summary.prompts + undelivered.length,
			brokenLinkAt: findBrokenLink(this.branches.state.links, summary.compactedAt),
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

			case 'exit': {
				summary.exitedCleanly = true;
				addCost(this.state, record.cost, record.since);
				break;
			}

			case 'terminal': {
				summary.isLastLaunchHeadless = false;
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
		const link = {
			parent: isOwn ? parent : undefined,
			isOwn,
			start,
			end,
			timestamp: message.timestamp,
			writer: entrypoint,
			startsTurn: isOwn && contents.some(content => startsTurn(content)),
			isShell: contents[0]?.kind === 'shell',
			isMidTurn: response !== undefined || contents[0]?.kind === 'result',
		};
		const isRepeat = uuid !== undefined && !this.branches.add(uuid, link);
		if (isRepeat) {
			return false;
		}

		this.addEnvelope(message, start, isOwn);
		for (const content of contents) {
			this.trackCall(content, message, start, isOwn);
			if (isOwn) {
				trackTurn(this.state, content, message);
				trackLastTurn(this.state.summary, content, message);
				trackTitle(this.state, content);
				trackWork(this.state, content, message);
			}
		}

		return true;
	}

	private trackCall(content: Content, message: Message, start: number, isOwn: boolean): void {
		const {calls} = this;
		let pair;
		if (content.kind === 'call') {
			pair = calls.addCall(toTrackedCall(content, message, {start, isOwn, isInherited: isInherited(message, this.id)}));
		} else if (content.kind === 'result') {
			pair = calls.addResult(toTrackedResult(content, message, isOwn, calls.findCall(content.callId)));
		}

		if (!pair) {
			return;
		}

		addCompletedCall(this.state, pair);
		const {edit, noteRead} = pair.result.isError ? {} : pair.call;
		if (edit) {
			this.edits.push(edit);
		} else if (noteRead) {
			this.reads.push(noteRead);
		}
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
