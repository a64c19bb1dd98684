import {realPicker} from '../baselines/real-picker.js';
import {answers, echoes, listsNewest} from '../picker.js';
import {median, repeat} from '../timing.js';

export async function * launch(bench) {
	const {subject, sessions, runs, isTenTimes} = bench;
	const real = {...await realPicker(bench), against: 'claude --resume'};
	const isListed = listsNewest(sessions);
	const samples = await repeat(runs, () => subject.pick([], async screen => {
		const list = await screen.until(isListed);
		screen.send('w');
		return [list, await screen.until(echoes('w')), await screen.until(answers('w'))].map(at => at - screen.startedAt);
	}));
	const [list, echo, results] = [0, 1, 2].map(column => median(samples.map(sample => sample[column])));
	yield {label: 'Launch to the first list', value: list, ...real, target: 0.4};
	yield {label: '  to the echo of a key typed then', value: echo, ...real, target: 1.2};
	yield {label: '  to that key’s results', value: results, ...real};

	const first = await repeat(runs, () => subject.withoutIndex().pick([], async screen => await screen.until(isListed) - screen.startedAt));
	yield {label: 'Launch to the first list, with no index yet', value: median(first), ...real, target: isTenTimes ? 5 : 3};
}
