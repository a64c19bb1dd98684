// What is used while nothing is being asked of us.
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {setTimeout as sleep} from 'node:timers/promises';
import {execa} from 'execa';
import {answers, untilReady} from '../picker.js';
import {hasProc, openFiles, peakMemory, processorTime, threadCount, watcherCount} from '../processes.js';

// V8 tidies each heap once, some seconds after the work ends. The window is long enough to hold a poll.
const settlingTime = 20_000;
const idleTime = 60_000;
// A tenth of the 8,192 that older kernels allow a user.
const watcherAllowance = 819;
const withoutProc = 'it needs Linux’s /proc';

export async function * idle({subject}) {
	if (!hasProc) {
		yield {label: 'An idle picker', missing: withoutProc};
		return;
	}

	yield * await subject.pick([], async screen => {
		await untilReady(screen);
		await sleep(settlingTime);
		const before = processorTime(screen.processes());
		await sleep(idleTime);
		return [
			{label: 'An idle picker: share of a core', unit: 'share', value: (processorTime(screen.processes()) - before) / idleTime, target: 0.01},
			{label: '  file watchers', unit: 'count', value: watcherCount(screen.processes()), target: watcherAllowance},
		];
	});
}

export async function * handOver({subject, sessions, scratch}) {
	const label = 'After hand-over';
	const session = sessions.find(({state, cwd}) => state === 'closed' && fs.existsSync(cwd));
	if (!hasProc || !session) {
		yield {label, missing: hasProc ? 'no closed session has its directory here' : withoutProc};
		return;
	}

	const standIn = path.join(scratch, 'claude');
	fs.writeFileSync(standIn, '#!/bin/sh\necho "has the terminal"\nread -r _\n', {mode: 0o755});
	const plainThreads = await threadsOfPlainNode();
	yield * await subject.pick([session.id], async screen => {
		await screen.until(answers(session.id));
		screen.send('\r');
		await screen.until(text => text.includes('has the terminal'));
		await sleep(settlingTime);
		const [ours, ...children] = screen.processes();
		const count = (label, value) => ({label, unit: 'count', value, target: 0});
		return [
			count(`${label}: index files open`, openFiles(ours).filter(file => file.startsWith(subject.cache)).length),
			count('  file watchers', watcherCount([ours])),
			count('  processes beside Claude Code', children.length - 1),
			count('  threads beyond plain Node’s', Math.max(0, threadCount(ours) - plainThreads)),
			{label: '  peak memory of the waiting process', unit: 'bytes', value: peakMemory([ours])},
		];
	}, {CCMUSTER_CLAUDE: standIn});
}

/** Of what the rows before it ran. */
export async function * memory({peaks}) {
	if (!hasProc || peaks.size === 0) {
		yield {label: 'Peak memory', missing: hasProc ? 'it is taken during index, search and keys' : withoutProc};
		return;
	}

	for (const [name, value] of peaks) {
		yield {label: `Peak memory of one process: ${name}`, unit: 'bytes', value, target: 250e6};
	}
}

/** With its pool for file operations started. */
async function threadsOfPlainNode() {
	const node = execa(process.execPath, ['-e', 'fs.stat(".", () => console.log("started")); process.stdin.resume()']);
	await once(node.stdout, 'data');
	const threads = threadCount(node.pid);
	node.stdin.end();
	await node;
	return threads;
}
