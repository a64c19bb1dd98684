// Packing one transcript of 1 GB, and unpacking it in another home. A single file is the hardest case for memory.
import fs from 'node:fs';
import path from 'node:path';
import {writeSingle} from '../corpus/single.js';
import {hasProc, peakMemoryOf} from '../processes.js';
import {Subject} from '../subject.js';

const transcriptBytes = 1e9;

export async function * archive({scratch}) {
	const folder = path.join(scratch, 'archive');
	const [from, to] = ['from', 'to'].map(name => new Subject(path.join(folder, name, '.claude'), path.join(folder, name)));
	const {session} = writeSingle(path.join(folder, 'from'), transcriptBytes);
	const file = path.join(folder, 'session.tar.gz');
	fs.mkdirSync(to.claudeDir);
	await from.run(['index']);
	yield * measure('Pack 1 GB', from.run(['pack', session.id, '--output', file]));
	yield * measure('Unpack it in another home', to.run(['unpack', file, '--yes']));
	yield * measure('Unpack it again, with nothing new', to.run(['unpack', file, '--yes']));
	fs.rmSync(folder, {recursive: true});
}

async function * measure(label, subprocess) {
	const peak = await peakMemoryOf(subprocess);
	const {durationMs} = await subprocess;
	yield {label, value: durationMs};
	yield {label: '  peak memory', unit: 'bytes', target: 250e6, ...hasProc ? {value: peak} : {missing: 'it needs Linux’s /proc'}};
}
