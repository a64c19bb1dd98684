import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import {peakMemoryOf} from '../processes.js';
import {median, repeat, timed} from '../timing.js';

const commonWord = 'error';

// Each costs a whole process. Needles come in turn from each kind of place, so a run of them covers all.
const checked = {needles: 60, typos: 12};

export async function * search({subject, word, runs, isTenTimes, peaks}) {
	const ripgrep = () => execa('rg', ['--no-config', '--no-ignore', '-l', '-i', '--', word, path.join(subject.claudeDir, 'projects')], {stdin: 'ignore', reject: false});
	const {code} = await ripgrep();
	const bare = () => execa(process.execPath, ['-e', '0'], {...subject.options, extendEnv: false, stdin: 'ignore'});
	const timings = [() => subject.json(['search', word]), () => subject.json(['search', commonWord]), bare];
	const samples = await repeat(runs * 3, () => repeat(timings.length, index => timed(timings[index])));
	const [rare, common, baseline] = timings.map((_, index) => median(samples.map(sample => sample[index])));
	yield {label: `search ${word} --json`, value: rare, baseline, against: 'node -e 0', target: isTenTimes ? 11 : 4.5};
	yield {label: `search ${commonWord} --json`, value: common, baseline, against: 'node -e 0'};
	const rival = code === 'ENOENT' ? {missing: 'rg is not installed'} : {baseline: median(await repeat(3, () => timed(ripgrep)))};
	yield {label: `search ${word} --json`, value: rare, ...rival, against: 'rg -l -i'};
	peaks.set('search', await peakMemoryOf(subject.run(['search', commonWord, '--json'], {reject: false})));
}

export async function * answers({subject, needles}) {
	if (needles.length === 0) {
		yield {label: 'Wrong answers', missing: 'only a generated corpus has needles'};
		return;
	}

	const wrong = [];
	const sample = needles.slice(-checked.needles);
	for (const {place, needle, id} of sample) {
		const rows = await subject.json(['search', needle]);
		const exact = rows.filter(row => row.match === 'exact');
		if (rows[0]?.id !== id || exact.length !== 1) {
			wrong.push(`${needle} (${place}) should find ${id} alone, and found: ${exact.map(row => row.id).join(', ') || 'nothing'}`);
		}
	}

	const misspelt = needles.filter(({place}) => place !== 'chinese').slice(0, checked.typos);
	for (const {place, needle, id} of misspelt) {
		const typo = `${needle.slice(0, 5)}a${needle.slice(6)}`;
		const [row] = await subject.json(['search', typo]);
		if (row?.id !== id || row.match !== 'near') {
			wrong.push(`${typo} (${place}) should find ${id} as a near match`);
		}
	}

	yield {label: `Wrong answers, of ${sample.length} needles and ${misspelt.length} typos`, unit: 'count', value: wrong.length, target: 0};
	if (wrong.length > 0) {
		throw new Error(wrong.join('\n'));
	}
}
