// Parsing and FTS5 take about as long as each other, so a first index does them on two threads.
import {on} from 'node:events';
import {programPath} from '../../basics/programs.js';
import {scanFile, type ScannedChunk, type SourceFile} from './scan.js';

export type WorkerInput = {sources: SourceFile[]; backlog: Int32Array};

/** How many characters the worker may be ahead of the writer. */
export const backlogLimit = 8 * 1024 * 1024;

// Below this, starting a thread costs more than it saves.
const minBytesForWorker = 16 * 1024 * 1024;

// V8 lets a heap grow in step with its limit, which by default follows the machine's memory. The longest line fits in this.
const resourceLimits = {maxYoungGenerationSizeMb: 8, maxOldGenerationSizeMb: 900};

export function chunkSize({passages}: ScannedChunk): number {
	return passages.reduce((sum, {words}) => sum + words.length, 4096);
}

/** Scans whole files in order, on a second thread if there is enough to read. */
export async function * scanAhead(sources: SourceFile[]): AsyncGenerator<ScannedChunk> {
	if (sources.reduce((sum, {size}) => sum + size, 0) < minBytesForWorker) {
		for (const source of sources) {
			yield * scanFile(source);
		}

		return;
	}

	const {Worker} = await import('node:worker_threads');
	const backlog = new Int32Array(new SharedArrayBuffer(4));
	const worker = new Worker(programPath('index-worker'), {workerData: {sources, backlog} satisfies WorkerInput, resourceLimits});
	try {
		let unfinished = sources.length;
		for await (const [chunk] of on(worker, 'message') as AsyncIterable<[ScannedChunk]>) {
			Atomics.sub(backlog, 0, chunkSize(chunk));
			Atomics.notify(backlog, 0);
			yield chunk;
			if (chunk.isLast && --unfinished === 0) {
				return;
			}
		}
	} finally {
		// Ending a thread inside libsql would crash the process. This one never uses it.
		await worker.terminate();
	}
}
