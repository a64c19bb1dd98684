// What /proc says of a process. Rows that need it are not run elsewhere.
import fs from 'node:fs';

export const hasProc = fs.existsSync('/proc/self/status');

const millisecondsATick = 10;
const samplingInterval = 20;

export function treeOf(pid) {
	const children = list(`${pid}/task`).flatMap(thread => read(`${pid}/task/${thread}/children`).split(' ').filter(Boolean));
	return [pid, ...children.flatMap(child => treeOf(Number(child)))];
}

export function isAlive(pid) {
	return !['', 'Z'].includes(statusFields(pid)[0]);
}

/** In bytes. The kernel keeps the mark, so a process needs asking only once, near its end. */
export function peakMemory(pids) {
	return Math.max(0, ...pids.map(pid => 1024 * Number(/^VmHWM:\s+(\d+)/m.exec(read(`${pid}/status`))?.[1] ?? 0)));
}

/** The highest mark in an execa subprocess's tree. Growth in a process's last 20 ms is missed. */
export async function peakMemoryOf(subprocess) {
	let peak = 0;
	const timer = setInterval(() => {
		peak = Math.max(peak, peakMemory(treeOf(subprocess.pid)));
	}, samplingInterval);
	await subprocess.finally(() => clearInterval(timer));
	return peak;
}

/** In milliseconds, with that of children that have ended. */
export function processorTime(pids) {
	return millisecondsATick * sum(pids.flatMap(pid => statusFields(pid).slice(11, 15).map(Number)));
}

export function watcherCount(pids) {
	return sum(pids.flatMap(pid => list(`${pid}/fdinfo`).map(descriptor => read(`${pid}/fdinfo/${descriptor}`).match(/^inotify wd:/gm)?.length ?? 0)));
}

export function threadCount(pid) {
	return list(`${pid}/task`).length;
}

export function openFiles(pid) {
	return list(`${pid}/fd`).map(descriptor => unlessGone(() => fs.readlinkSync(`/proc/${pid}/fd/${descriptor}`), ''));
}

export function sum(numbers) {
	return numbers.reduce((total, number) => total + number, 0);
}

/** The fields of proc_pid_stat(5), from the third on. */
function statusFields(pid) {
	return read(`${pid}/stat`).replace(/^.*\) /s, '').split(' ');
}

function read(file) {
	return unlessGone(() => fs.readFileSync(`/proc/${file}`, 'utf8'), '');
}

function list(folder) {
	return unlessGone(() => fs.readdirSync(`/proc/${folder}`), []);
}

function unlessGone(get, fallback) {
	try {
		return get();
	} catch {
		return fallback;
	}
}
