// Follows the records' parent links just far enough to find repeated records and rewound turns.
// A transcript is always shown in file order, so a dangling or cyclic link can hide nothing.
import {hashText} from '../basics/hash.js';
import type {ByteRange} from '../jsonl/salvage.js';
import {trackLink, type LinkState} from './broken-links.js';

/**
A record whose parent lies before one or more turns. After turns A, B and C, a rewind to before B
writes a record whose parent is the end of A: it jumps over B and C.
*/
type Jump = {
	parentAt: number;
	/** The offset of the first turn that was jumped over. */
	turnAt: number;
	at: number;
	/** A jump proves a rewind only once a prompt is sent on the new branch. */
	isPrompted: boolean;
	/** Whether its parent is the first turn or lies before it. */
	isFromStart: boolean;
};

export type BranchState = {
	/** The hashed id of the last record, unless that was a repeat. */
	last?: number;
	lastTurnAt: number;
	lastTurnWriter?: string;
	/** A program, such as `cli`, whose last record jumped over another program's turns. It is cleared at its next turn. */
	crossingWriter?: string;
	/** The offsets of the turns that such a program then sent. */
	parallelTurns?: number[];
	jumps: Jump[];
	repeats: ByteRange[];
	isRepeating: boolean;
	links?: LinkState;
};

type Link = {
	parent?: string;
	start: number;
	end: number;
	timestamp?: number;
	/** False for a subagent's record in an old transcript, which is no part of the session's own chain. */
	isOwn: boolean;
	/** The program that wrote the record. */
	writer?: string;
	startsTurn: boolean;
	isShell: boolean;
	/** The record is a response or a tool's result. */
	isMidTurn: boolean;
};

/**
The ids and offsets of a transcript's records, packed for the index.
Each record is two numbers: its id's hash, and then its offset doubled, plus one if it starts a turn.
*/
export type Chain = Float64Array;

export class Branches {
	private unsavedChain: number[] = [];
	private readonly offsets = new Map<number, number>();
	private turns: number[] = [];

	/** `loadEarlier` gives the chain of the records before `state`. It is called only when a record's parent is not the record just before it. */
	constructor(
		readonly state: BranchState = {
			lastTurnAt: -1, jumps: [], repeats: [], isRepeating: false,
		},
		private loadEarlier?: () => Chain,
	) {}

	/** Returns false for a record that was seen before. */
	add(uuid: string, link: Link): boolean {
		const {parent, start, end, startsTurn} = link;
		const {state} = this;
		const id = hashText(uuid);
		const parentId = parent === undefined ? undefined : hashText(parent);
		const followsLast = parentId !== undefined && parentId === state.last && id !== parentId;
		const parentAt = followsLast || parentId === undefined ? undefined : this.findOffset(parentId);
		if (!followsLast) {
			if (this.findOffset(id) !== undefined) {
				this.addRepeat(start, end);
				return false;
			}

			this.addJump(parentAt, link);
		}

		if (link.isOwn) {
			state.links ??= {broken: []};
			trackLink(state.links, {
				id,
				start,
				timestamp: link.timestamp,
				parentId,
				parentAt,
				isParentMissing: !followsLast && parentId !== undefined && parentAt === undefined,
				isMessage: startsTurn || link.isMidTurn,
				followsTurn: state.lastTurnAt >= 0,
			});
		}

		if (startsTurn) {
			this.addTurn(link);
		}

		state.last = id;
		state.isRepeating = false;
		this.offsets.set(id, start);
		this.unsavedChain.push(id, (start * 2) + Number(startsTurn));
		return true;
	}

	has(uuid: string): boolean {
		return this.findOffset(hashText(uuid)) !== undefined;
	}

	/** The rewound ranges. It walks back from the end, so that a branch which the user later returned to counts as live. */
	rewound(): ByteRange[] {
		const ranges: ByteRange[] = [];
		let reached = Number.POSITIVE_INFINITY;
		for (const jump of this.state.jumps.toReversed()) {
			if (jump.at <= reached) {
				reached = jump.parentAt;
				ranges.push(...jump.isPrompted ? [[jump.turnAt, jump.at] satisfies ByteRange] : []);
			}
		}

		return ranges.reverse();
	}

	/** The part of the chain that was added since the last call. */
	takeChain(): Chain {
		const chain = Float64Array.from(this.unsavedChain);
		this.unsavedChain = [];
		return chain;
	}

	private addTurn({start, writer, isShell}: Link): void {
		const {state} = this;
		this.turns.push(start);
		state.lastTurnAt = start;
		state.lastTurnWriter = writer;
		if (writer !== undefined && writer === state.crossingWriter) {
			state.parallelTurns = [...state.parallelTurns ?? [], start];
			state.crossingWriter = undefined;
		}

		const jump = state.jumps.at(-1);
		// Some releases give a `!` command the first record as its parent, wherever it was typed. That is no rewind.
		if (isShell && jump?.isFromStart && !jump.isPrompted) {
			state.jumps.pop();
		} else if (jump) {
			jump.isPrompted = true;
		}
	}

	private addRepeat(start: number, end: number): void {
		const {state} = this;
		if (state.isRepeating) {
			state.repeats.at(-1)![1] = end;
		} else {
			state.repeats.push([start, end]);
		}

		state.isRepeating = true;
		state.last = undefined;
	}

	private addJump(parentAt: number | undefined, {start: at, writer, isMidTurn}: Link): void {
		// Forget an unproven jump once the conversation has gone on without it. It was a stray record, such as a background task's progress.
		this.state.jumps = this.state.jumps.filter(jump => jump.isPrompted || jump.at <= (parentAt ?? -1));
		// A result that comes late points back to its own call, which is no rewind.
		if (isMidTurn || parentAt === undefined || parentAt >= this.state.lastTurnAt) {
			return;
		}

		// With a session open in both a terminal and an editor, each jumps over the other's turns without having undone them.
		if (writer === this.state.lastTurnWriter) {
			const turnAt = this.turns[this.turns.findLastIndex(turn => turn <= parentAt) + 1]!;
			this.state.jumps.push({
				parentAt, turnAt, at, isPrompted: false, isFromStart: parentAt <= this.turns[0]!,
			});
		} else {
			this.state.crossingWriter = writer;
		}
	}

	private findOffset(id: number): number | undefined {
		if (this.loadEarlier) {
			const chain = this.loadEarlier();
			const turns = new Set(this.turns);
			for (let index = 0; index < chain.length; index += 2) {
				const place = chain[index + 1]!;
				this.offsets.set(chain[index]!, Math.floor(place / 2));
				if (place % 2 === 1) {
					turns.add(Math.floor(place / 2));
				}
			}

			this.turns = [...turns].sort((a, b) => a - b);
			this.loadEarlier = undefined;
		}

		return this.offsets.get(id);
	}
}
