// A picker that is left open beside twelve working sessions, and `status` in a status bar.
import {randomUUID} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {setTimeout as sleep} from 'node:timers/promises';
import {execa} from 'execa';
import {untilReady} from '../picker.js';
import {hasProc, processorTime, sum} from '../processes.js';
import {median, repeat, timed} from '../timing.js';

const minute = 60_000;
const sessionCount = 12;
const turnInterval = 5000;
const settlingTime = 20_000;

export async function * status(bench) {
	yield * await withOpenSessions(bench, '`status`', async ([session]) => {
		const timeStatus = () => timed(() => bench.subject.run(['status']));
		const samples = await repeat(bench.runs * 3, async () => {
			session.startTurn();
			session.finishTurn();
			const bare = await timed(() => execa(process.execPath, ['-e', ''], {...bench.subject.options, extendEnv: false, stdin: 'ignore'}));
			return {bare, changed: await timeStatus(), unchanged: await timeStatus()};
		});
		const [{running}] = await bench.subject.json(['status']);
		if (running !== sessionCount) {
			throw new Error(`It counted ${running} of ${sessionCount} running sessions.`);
		}

		const [unchanged, changed, baseline] = ['unchanged', 'changed', 'bare'].map(side => median(samples.map(sample => sample[side])));
		const common = {baseline, against: 'bare Node', target: bench.isTenTimes ? undefined : 3};
		return [{...common, label: '`status`, with 12 sessions open', value: unchanged}, {...common, label: '  the first time after a turn has ended', value: changed}];
	});
}

export async function * newWait(bench) {
	const label = 'A new wait shows, among busy sessions: slowest';
	yield * await withBusyPicker(bench, label, async (screen, waiter) => {
		const samples = await repeat(bench.runs, async () => {
			await sleep(turnInterval / 3);
			const startedAt = performance.now();
			waiter.setStatus({status: 'waiting', waitingFor: 'permission prompt'});
			const shownAt = await screen.until(text => text.includes('▲ waiting'));
			waiter.setStatus({status: 'busy'});
			await screen.until(text => !text.includes('▲ waiting'));
			return shownAt - startedAt;
		});
		return [{label, value: Math.max(...samples), target: 1000}];
	});
}

export async function * idleStay(bench) {
	const label = 'A picker beside 12 idle sessions: share of a core';
	yield * await withOpenSessions(bench, label, () => bench.subject.pick(['--stay'], async screen => {
		await untilReady(screen);
		return [{label, unit: 'share', value: await shareOfCore(screen), target: 0.01}];
	}));
}

export async function * busy(bench) {
	const label = '  beside 12 that each write a turn every 5 s';
	yield * await withBusyPicker(bench, label, async screen => [{label, unit: 'share', value: await shareOfCore(screen), target: 0.1}]);
}

/** Memory goes up and down with garbage collection, so each figure is the median of ten minutes. The first ten are left for warming up. */
export async function * hour(bench) {
	const label = 'A busy picker’s memory after an hour';
	yield * await withBusyPicker(bench, label, async screen => {
		const samples = await repeat(60, async () => {
			await sleep(minute);
			return sum(screen.processes().map(pid => residentBytes(pid)));
		});
		return [{label, unit: 'bytes', value: median(samples.slice(-10)), baseline: median(samples.slice(10, 20)), against: 'minutes 10 to 20', target: 1.1}];
	});
}

async function shareOfCore(screen) {
	await sleep(settlingTime);
	const before = processorTime(screen.processes());
	await sleep(minute);
	return (processorTime(screen.processes()) - before) / minute;
}

/** Mapped files are left out, since the system drops and reloads their pages as it likes. */
function residentBytes(pid) {
	return 1024 * Number(/^RssAnon:\s+(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
}

/** The sessions take their turns evenly spread. `use` gets one more, which writes nothing. */
function withBusyPicker(bench, label, use) {
	return withOpenSessions(bench, label, ([waiter, ...sessions]) => bench.subject.pick(['--stay'], async screen => {
		await untilReady(screen);
		let turns = 0;
		const timer = setInterval(() => {
			sessions[turns % sessions.length].finishTurn();
			sessions[(turns + (sessions.length / 2)) % sessions.length].startTurn();
			turns++;
		}, turnInterval / sessions.length);
		try {
			return await use(screen, waiter);
		} finally {
			clearInterval(timer);
		}
	}), sessionCount + 1);
}

/** Adds open sessions to the generated corpus for as long as `use` takes. */
async function withOpenSessions({subject, claudeDir, sessions}, label, use, count = sessionCount) {
	if (claudeDir !== undefined || !hasProc) {
		return [{label, missing: hasProc ? 'it writes sessions, and --claude-dir is only read' : 'it needs Linux’s /proc'}];
	}

	const open = sessions.filter(session => session.path).slice(0, count).map((neighbour, index) => new OpenSession(subject.claudeDir, neighbour, index));
	try {
		return await use(open);
	} finally {
		for (const session of open) {
			session.remove();
		}
	}
}

/** A new session in another's project. This process stands in for its Claude Code. */
class OpenSession {
	#id = randomUUID();
	#startedAt = Date.now();
	#leaf = null;

	constructor(claudeDir, neighbour, index) {
		this.cwd = neighbour.cwd;
		this.transcript = path.join(path.dirname(neighbour.path), `${this.#id}.jsonl`);
		this.pidFile = path.join(claudeDir, 'sessions', `${process.pid + index}.json`);
		fs.mkdirSync(path.dirname(this.pidFile), {recursive: true});
		this.startTurn();
		this.finishTurn();
	}

	startTurn() {
		this.#append('user', 'Run the tests again, and mend what fails.');
		this.setStatus({status: 'busy', promptedAt: Date.now()});
	}

	finishTurn() {
		const id = `toolu_${randomUUID()}`;
		this.#append('assistant', [{type: 'tool_use', id, name: 'Bash', input: {command: 'npm test'}}]);
		this.#append('user', [{type: 'tool_result', tool_use_id: id, content: `passed ${id}\n`.repeat(40)}]);
		this.#append('assistant', [{type: 'text', text: `All of the tests pass as of ${new Date().toISOString()}.`}]);
		this.setStatus({status: 'idle'});
	}

	setStatus(fields) {
		const procStart = fs.readFileSync('/proc/self/stat', 'utf8').replace(/^.*\) /s, '').split(' ')[19];
		const identity = {pid: process.pid, procStart, sessionId: this.#id, cwd: this.cwd, startedAt: this.#startedAt};
		fs.writeFileSync(this.pidFile, JSON.stringify({...identity, statusUpdatedAt: Date.now(), ...fields}));
	}

	remove() {
		fs.rmSync(this.transcript);
		fs.rmSync(this.pidFile);
	}

	#append(type, content) {
		const uuid = randomUUID();
		const envelope = {parentUuid: this.#leaf, uuid, timestamp: new Date().toISOString(), sessionId: this.#id, cwd: this.cwd, entrypoint: 'cli'};
		fs.appendFileSync(this.transcript, `${JSON.stringify({type, message: {id: `msg_${uuid}`, role: type, content}, ...envelope})}\n`);
		this.#leaf = uuid;
	}
}
