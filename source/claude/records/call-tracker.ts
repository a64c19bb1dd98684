// Pairs tool calls with their results, for every reader that goes through a transcript in order.
// Either may come first: recent releases of Claude Code sometimes write a quick tool's result a few lines before its call.

type WithCallId = {callId: string};

/** The calls and results that still lack their other half. It is plain data, so the index can save it between two refreshes. */
export type Unpaired<Call, Result> = {calls: Call[]; results: Result[]};

export type CallPair<Call, Result> = {call: Call; result: Result};

/** How many other calls, or other entries, may lie between a call and its result. */
export const pairingLimit = 256;

/** Each reader chooses what it keeps of a call and of a result. */
export class CallTracker<Call extends WithCallId, Result extends WithCallId> {
	constructor(readonly unpaired: Unpaired<Call, Result> = {calls: [], results: []}) {}

	/** Returns the pair that this call completes, if any. */
	addCall(call: Call): CallPair<Call, Result> | undefined {
		const result = take(this.unpaired.results, call.callId);
		if (!result) {
			keep(this.unpaired.calls, call);
		}

		return result && {call, result};
	}

	/** Returns the pair that this result completes, if any. */
	addResult(result: Result): CallPair<Call, Result> | undefined {
		const call = take(this.unpaired.calls, result.callId);
		if (!call) {
			keep(this.unpaired.results, result);
		}

		return call && {call, result};
	}

	findCall(callId: string): Call | undefined {
		return this.unpaired.calls.find(call => call.callId === callId);
	}
}

function take<Half extends WithCallId>(halves: Half[], callId: string): Half | undefined {
	const index = halves.findIndex(half => half.callId === callId);
	return index === -1 ? undefined : halves.splice(index, 1)[0];
}

function keep<Half>(halves: Half[], half: Half): void {
	if (halves.push(half) > pairingLimit) {
		halves.shift();
	}
}
