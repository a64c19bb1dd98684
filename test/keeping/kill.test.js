// Each command is killed at a random change to the disk. Nothing may be lost, and running it again must give what one undisturbed run gives.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import zlib from 'node:zlib';
import {execa} from 'execa';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {Transcript} from '../helpers/transcript.js';
import {createKeepingHome, filesWith, projectFolder, read, snapshot, writeFullSession} from './helpers.js';

// Counts the calls that change the disk, and those with which `pack` takes up its next file. At call number KILL_AT it sends itself SIGKILL, and otherwise it reports the count.
const killer = `
const fs = require('node:fs');
const {writeFileSync} = fs;
let count = 0;
for (const name of ['renameSync', 'linkSync', 'rmSync', 'rmdirSync', 'mkdirSync', 'writeFileSync', 'writeSync', 'copyFileSync', 'futimesSync', 'fsyncSync', 'createReadStream']) {
	const real = fs[name];
	fs[name] = (...args) => {
		if (++count === Number(process.env.KILL_AT)) process.kill(process.pid, 'SIGKILL');
		return real(...args);
	};
}
process.on('exit', () => writeFileSync(process.env.COUNT_FILE, String(count)));
`;

const killsPerCommand = Number(process.env.KILLS ?? 6);

/** Each prepares a home, and gives the command and the words that must be in some file of Claude Code's at every moment. `result` is what it leaves outside them. */
const scenarios = {
	keep(home) {
		home.write('.claude/settings.json', '{"model": "opus"}');
		return {args: ['keep', 'forever'], words: ['{"model": "opus"']};
	},
	async move(home) {
		const sessions = ['okapi', 'quagga'].map(word => writeFullSession(home, word));
		await home.run(['pin', sessions[0].id]);
		const [from, to] = [home.at('work/app'), home.at('work/shop')];
		home.write(`${projectFolder(home, from)}/memory/MEMORY.md`, 'old index');
		home.write(`${projectFolder(home, from)}/memory/note.md`, 'old note');
		home.write(`${projectFolder(home, to)}/memory/MEMORY.md`, 'new index');
		fs.renameSync(from, to);
		return {args: ['move', from, to, '--yes', '--merge-memory'], words: ['old index', 'old note', 'new index', 'Done with okapi', 'output quagga', 'Review quagga']};
	},
	pack(home) {
		const {id} = writeFullSession(home, 'okapi');
		fs.mkdirSync(home.at('out'));
		const result = () => Object.entries(snapshot(home.at('out'))).map(([name, bytes]) => [name, zlib.gunzipSync(Buffer.from(bytes, 'latin1')).length]);
		return {args: ['pack', id, '--output', 'out/okapi.tar.gz'], words: ['Done with okapi'], result};
	},
	async unpack(home) {
		const other = createKeepingHome();
		const sessions = ['behind', 'diverged'].map(word => writeFullSession(other, word));
		await other.run(['pack', '--project', 'work/app', '--output', other.at('first.tar.gz')]);
		fs.mkdirSync(home.at('work/app'), {recursive: true});
		await home.run(['unpack', other.at('first.tar.gz'), '--yes']);
		new Transcript(home, {id: sessions[1].id}).prompt('Only here').save();
		for (const session of [...sessions, writeFullSession(other, 'added')]) {
			session.prompt('Only there').save();
		}

		other.write('.claude/plans/plan-of-behind.md', 'a newer plan');
		other.write(`${projectFolder(other, other.at('work/app'))}/memory/MEMORY.md`, 'an index');
		await other.run(['pack', '--project', 'work/app', '--memory', '--output', other.at('second.tar.gz')]);
		return {args: ['unpack', other.at('second.tar.gz'), '--yes'], words: ['Only here', 'Done with behind', '# plan behind']};
	},
	async delete(home) {
		writeFullSession(home, 'okapi');
		const {id} = writeFullSession(home, 'quagga');
		await home.run(['pin', id]);
		await home.run(['rename', id, 'quagga notes']);
		return {args: ['delete', 'quagga notes', '--yes'], words: ['"display":"Work on okapi"', 'Done with okapi', '# plan okapi'], gone: 'quagga'};
	},
};

/** Different numbers from 1 to `count`. With a large KILLS, that is all of them. */
function pickPoints(count) {
	const length = Math.min(count, killsPerCommand);
	const points = Array.from({length: count}, (_, index) => index + 1);
	return fc.sample(fc.shuffledSubarray(points, {minLength: length, maxLength: length}), {numRuns: 1, seed: 7})[0];
}

test.each(Object.keys(scenarios))('%s loses nothing to a kill, and finishes when run again', {timeout: killsPerCommand * 50_000}, async name => {
	const [home, spare] = [createKeepingHome(), createKeepingHome()];
	const {args, words, gone, result} = await scenarios[name](home);
	await home.run(['index']);
	// `cp -a` keeps the pins' hard links.
	await execa('cp', ['-a', home.path, spare.at('start')]);
	const env = {NODE_OPTIONS: `--require ${JSON.stringify(spare.write('killer.cjs', killer))}`, COUNT_FILE: spare.at('count')};
	expect(await home.run(args, {env})).toMatchObject({exitCode: 0});
	const [expected, changes] = [[snapshot(home.claudeDir), result?.()], Number(read(spare.at('count')))];

	let kills = 0;
	for (const point of pickPoints(changes)) {
		home.remove();
		await execa('cp', ['-a', spare.at('start'), home.path]);
		const {signal} = await home.run(args, {env: {...env, KILL_AT: String(point)}});
		kills += Number(signal === 'SIGKILL');
		const texts = Object.entries(snapshot(home.claudeDir)).filter(([file]) => !file.endsWith('.tmp')).map(([, text]) => text);
		expect(words.filter(word => !texts.some(text => text.includes(word))), `killed at ${point}`).toEqual([]);

		// Waiting for the dead process's lock to go stale would take ten seconds.
		fs.rmSync(path.join(home.claudeDir, 'history.jsonl.lock'), {recursive: true, force: true});
		await home.run(args);
		expect([snapshot(home.claudeDir), result?.()], `killed at ${point}`).toEqual(expected);
		expect(gone ? filesWith(home, gone) : [], `killed at ${point}`).toEqual([]);
	}

	expect(kills).toBeGreaterThan(0);
});
