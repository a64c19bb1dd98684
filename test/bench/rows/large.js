// A very large transcript beside one of 1 MB, each alone in its directory.
import path from 'node:path';
import {landmarks, writeSingle} from '../corpus/single.js';
import {isPicker} from '../picker.js';
import {hasProc, peakMemory} from '../processes.js';
import {Subject} from '../subject.js';
import {betweenKeys, median, repeat, timed} from '../timing.js';

const against = 'a 1 MB transcript';

const openings = [
	{place: 'its end', query: [], landmark: landmarks.end},
	{place: 'a match', query: [landmarks.match], landmark: landmarks.nearMatch},
];

export async function * reader(bench) {
	const pair = await pairOf(bench);
	const peaks = [];
	for (const opening of openings) {
		const samples = await repeat(bench.runs, async () => ({large: await open(pair.large, opening), small: await open(pair.small, opening)}));
		const compare = field => ({value: median(samples.map(({large}) => large[field])), baseline: median(samples.map(({small}) => small[field])), against, target: 2});
		// The preview reads the same place first, so ctrl+o alone would hide most of the work.
		yield {label: `${bench.largeMegabytes} MB at ${opening.place}: launch to the preview`, ...compare('preview')};
		yield {label: '  ctrl+o to the reader', ...compare('reader')};
		peaks.push(...samples.map(({large}) => large.memory));
	}

	yield {label: '  peak memory of one process', unit: 'bytes', target: 300e6, ...hasProc ? {value: Math.max(...peaks)} : {missing: 'it needs Linux’s /proc'}};
	yield {label: '  a find that matches nothing', value: median(await repeat(bench.runs, async () => findNothing(pair.large))), target: 1000};
}

export async function * append(bench) {
	const {large, small} = await pairOf(bench);
	const samples = await repeat(bench.runs, async () => ({large: await appendAndFind(large), small: await appendAndFind(small)}));
	yield {
		label: `Find a line just appended to ${bench.largeMegabytes} MB`, value: median(samples.map(({large}) => large)), baseline: median(samples.map(({small}) => small)), against, target: 1.5,
	};
}

async function pairOf(bench) {
	bench.pair ??= {large: await indexed(path.join(bench.scratch, 'large'), bench.largeMegabytes), small: await indexed(path.join(bench.scratch, 'small'), 1)};
	return bench.pair;
}

async function indexed(home, megabytes) {
	const transcript = writeSingle(home, megabytes * 1e6);
	const subject = new Subject(path.join(home, '.claude'), home);
	await subject.run(['index']);
	return {subject, transcript};
}

function open({subject}, {query, landmark}) {
	return subject.pick(query, async screen => {
		const preview = await screen.until(text => text.includes(landmark)) - screen.startedAt;
		await betweenKeys();
		const sentAt = screen.send('\u000F');
		const reader = await screen.until(text => !isPicker(text) && text.includes('esc back') && text.includes(landmark)) - sentAt;
		return {preview, reader, memory: peakMemory(screen.processes())};
	});
}

function findNothing({subject}) {
	return subject.pick([], async screen => {
		await screen.until(text => text.includes(landmarks.end));
		for (const [keys, expected] of [['\u000F', 'esc back'], ['/kwabsent', '/kwabsent']]) {
			await betweenKeys();
			screen.send(keys);
			await screen.until(text => text.includes(expected));
		}

		await betweenKeys();
		const sentAt = screen.send('\r');
		return await screen.until(text => text.includes('No match')) - sentAt;
	});
}

async function appendAndFind({subject, transcript}) {
	const needle = transcript.text.needle();
	transcript.prompt(needle);
	transcript.save();
	return timed(async () => {
		const [found] = await subject.json(['search', needle]);
		if (found?.id !== transcript.session.id) {
			throw new Error(`${needle} was appended to ${transcript.path}, and not found.`);
		}
	});
}
