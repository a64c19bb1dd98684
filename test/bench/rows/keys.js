import {inkRedraw} from '../baselines/ink.js';
import {answers, clearQuery, echoes, isIndexing, isPicker, untilReady} from '../picker.js';
import {peakMemory} from '../processes.js';
import {betweenKeys, percentile} from '../timing.js';

// Typing passes through every short prefix of these: common words, typos and a phrase.
const queries = ['webhook retry', 'migartion schema', 'the config', 'databse timeuot', '"return const"'];

// In real sessions, a term with punctuation is confirmed by reading transcripts, and a question has many forms and synonyms to look up.
const realQueries = ['current_session', 'os.ReadFile(path)', 'c++ err != nil', '{a b}:c', 'why did the tests fail after merging'];

export async function * keys(bench) {
	const {subject, word, isTenTimes, peaks, claudeDir} = bench;
	const ink = {baseline: await inkRedraw(bench), against: 'a bare Ink redraw'};
	const strokes = [...queries, word, ...claudeDir ? realQueries : []].flatMap(query => strokesOf(query));
	const {echo, results} = await subject.pick([], async screen => {
		await untilReady(screen);
		const times = {echo: [], results: []};
		for (const stroke of strokes) {
			const sentAt = await press(screen, stroke);
			times.echo.push(await screen.until(echoes(stroke.query)) - sentAt);
			times.results.push(await screen.until(answers(stroke.query)) - sentAt);
		}

		peaks.set('picker', peakMemory(screen.processes()));
		return times;
	});
	yield {label: `Key to echo, p95 of ${echo.length}`, value: percentile(echo, 95), ...ink, target: 0.8};
	const [label, target] = claudeDir ? ['Key to results, real sessions', 4] : ['Key to results', isTenTimes ? 8 : 2.5];
	yield {label: `${label}, p95 of ${results.length}`, value: percentile(results, 95), ...ink, target};

	const busy = await subject.withoutIndex().pick([], screen => typeWhileIndexing(screen, strokes, peaks));
	const figure = busy.length > 0 ? {value: percentile(busy, 95), ...ink} : {missing: 'indexing was over too soon', against: ink.against};
	yield {label: `Key to echo while indexing, p95 of ${busy.length}`, ...figure, target: 1.5};
}

async function typeWhileIndexing(screen, strokes, peaks) {
	await screen.until(isPicker);
	screen.send('z');
	await screen.until(echoes('z'));
	const times = [];
	for (const stroke of [...strokes, ...strokes]) {
		const sentAt = await press(screen, stroke);
		const echoedAt = await screen.until(echoes(stroke.query));
		if (isIndexing(await screen.text())) {
			times.push(echoedAt - sentAt);
			peaks.set('picker while indexing', Math.max(peaks.get('picker while indexing') ?? 0, peakMemory(screen.processes())));
		} else if (times.length > 0) {
			break;
		}
	}

	return times;
}

/** A space cannot be seen on screen, so it goes with the letter after it. */
function strokesOf(query) {
	return [...query.matchAll(/ ?\S/gu)].map(({0: keys, index}) => ({keys, isFirst: index === 0, query: query.slice(0, index + keys.length)}));
}

async function press(screen, {keys, isFirst}) {
	if (isFirst) {
		await clearQuery(screen);
	}

	await betweenKeys();
	return screen.send(keys);
}
