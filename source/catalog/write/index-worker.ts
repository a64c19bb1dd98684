// Parses transcripts while the thread that started it feeds SQLite. See scan-ahead.ts.
import {parentPort, workerData} from 'node:worker_threads';
import {backlogLimit, chunkSize, type WorkerInput} from './scan-ahead.js';
import {scanFile} from './scan.js';

export function run(): void {
	const {sources, backlog} = workerData as WorkerInput;
	for (const source of sources) {
		for (const chunk of scanFile(source)) {
			Atomics.add(backlog, 0, chunkSize(chunk));
			parentPort!.postMessage(chunk, chunk.passages.flatMap(({voice, words}) => voice === 'tool' ? words.buffer : []));
			for (let waiting = Atomics.load(backlog, 0); waiting > backlogLimit; waiting = Atomics.load(backlog, 0)) {
				Atomics.wait(backlog, 0, waiting);
			}
		}
	}
}
