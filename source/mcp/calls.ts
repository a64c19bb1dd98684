// Runs tool calls one at a time, with the cancellation and the progress that the MCP specification describes.
import {setImmediate as yieldToEvents} from 'node:timers/promises';
import type {ServerContext} from '@modelcontextprotocol/server';
import type {Progress} from '../catalog/catalog.js';

/** One call of a tool. The SDK aborts `signal` when the client cancels the call or closes the connection, and then sends no reply. */
export type ToolRequest = {signal: AbortSignal; onProgress: (progress: Progress) => void};

const progressIntervalMs = 250;

export class CallQueue {
	#last: Promise<unknown> = Promise.resolve();

	/** A call that is cancelled while it waits for its turn never starts. */
	async run<Result>({mcpReq: request}: ServerContext, work: (call: ToolRequest) => Promise<Result>): Promise<Result> {
		const result = this.#last.then(async () => {
			await stopIfCancelled(request.signal);
			return work({signal: request.signal, onProgress: createProgressReporter(request)});
		});
		this.#last = result.catch(() => undefined);
		return result;
	}
}

/** Call this between the long steps of a tool. They are synchronous, so a cancellation waits unread on stdin until they yield. */
export async function stopIfCancelled(signal: AbortSignal): Promise<void> {
	// Node reads its input between two rounds of immediates, and the first of these may be in the current round.
	await yieldToEvents();
	await yieldToEvents();
	signal.throwIfAborted();
}

// Progress is sent only to a client that asked for it with a token, and its number must grow with each notification.
// The index's own count starts again for each Claude directory, so the number here is the time that has passed.
function createProgressReporter({_meta: metadata, notify}: ServerContext['mcpReq']): ToolRequest['onProgress'] {
	const progressToken = metadata?.progressToken;
	const startedAt = performance.now();
	let reportedAt = Number.NEGATIVE_INFINITY;
	return progress => {
		const now = performance.now();
		if (progressToken !== undefined && now - reportedAt >= progressIntervalMs) {
			reportedAt = now;
			const parameters = {progressToken, progress: Math.round(now - startedAt) / 1000, message: describeProgress(progress)};
			// Sending fails only when the client has gone, which also aborts the call.
			notify({method: 'notifications/progress', params: parameters}).catch(() => undefined);
		}
	};
}

function describeProgress(progress: Progress): string {
	return progress.kind === 'waiting'
		? 'Waiting for another ccmuster to finish indexing'
		: `Indexing sessions: ${Math.floor(100 * progress.done / Math.max(1, progress.total))}%`;
}
