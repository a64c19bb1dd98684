import path from 'node:path';
import {execa} from 'execa';
import {peakMemoryOf} from '../processes.js';
import {median, repeat, timed} from '../timing.js';

const commonWord = 'error';

// Each costs a whole process. Needles come in turn from each kind of place, so a run of them covers all.
const checked = {needles: 60, typos: 12};

export async function * search({subject, word, runs, isTenTimes, peaks}) {
	const ripgrep = () => execa('rg', ['--no-config', '--no-ignore', '-l', '-i', '--', word, path.join(subject.claudeDir, 'projects')], {stdin: 'ignore', reject: false});
	const {code} = await ripgrep();
	const samples = await repeat(runs, async () => [await timed(() => subject.json(['search', word])), await timed(ripgrep)]);
	const rival = code === 'ENOENT' ? {missing: 'rg is not installed'} : {baseline: median(samples.map(sample => sample[1]))};
	yield {label: `search ${word} --json`, value: median(samples.map(sample => sample[0])), ...rival, against: 'rg -l -i', target: isTenTimes ? 0.2 : 0.5};
	// Beside this, rg would read only as far as each file's first match.
	yield {label: `search ${commonWord} --json`, value: median(await repeat(runs, () => timed(() => subject.json(['search', commonWord]))))};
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
