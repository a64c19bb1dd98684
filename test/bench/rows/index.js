import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import {peakMemoryOf} from '../processes.js';
import {bytesIn, filesIn} from '../subject.js';
import {timed} from '../timing.js';

/** Runs first, so that the other rows use the index it leaves. */
export async function * index({subject, peaks}) {
	const files = subject.transcripts();
	const parse = () => execa(process.execPath, [path.join(import.meta.dirname, '../baselines/ndjson.js')], {input: files.join('\n')});
	// Neither side should be the one that pays for the disk.
	await execa('xargs', ['-0', 'cat'], {input: files.join('\0'), stdout: 'ignore'});
	const baseline = await timed(parse);
	const value = await timed(async () => peaks.set('index', await peakMemoryOf(subject.run(['index']))));
	yield {label: 'A full first index', value, baseline, against: 'ndjson.parse', target: 1.9};
	yield {label: 'Index size', unit: 'bytes', value: bytesIn(filesIn(subject.cache)), baseline: bytesIn(files), against: 'the transcripts', target: 0.12};
}
