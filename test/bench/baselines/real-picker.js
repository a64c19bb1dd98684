import fs from 'node:fs';
import path from 'node:path';
import {execa} from 'execa';
import {median} from '../timing.js';

/** From launch to the first list of `claude --resume`, in the project of the newest session that it would show. */
export async function realPicker({scratch, sessions, runs}) {
	const newest = sessions.find(session => session.kind === 'interactive' && session.path);
	if (!newest) {
		return {missing: 'Claude Code’s picker would list none of these sessions'};
	}

	const request = {folder: path.dirname(newest.path), runs, output: path.join(scratch, 'real-picker.json')};
	const {failed, all} = await execa('vitest', ['run', '--config', path.join(import.meta.dirname, 'vitest.config.js')], {
		preferLocal: true, localDir: import.meta.dirname, reject: false, all: true, env: {BENCH_REQUEST: JSON.stringify(request), NO_COLOR: '1'},
	});
	return failed
		? {missing: `Claude Code could not be run (${/^\w*Error: .*/m.exec(all)?.[0] ?? all.trim().split('\n').at(-1)})`}
		: {baseline: median(JSON.parse(fs.readFileSync(request.output, 'utf8')))};
}
