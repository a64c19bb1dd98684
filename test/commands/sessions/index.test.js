import fs from 'node:fs';
import {expect, test} from 'vitest';
import {readNewest} from '../../../source/catalog/read/newest-sessions.js';
import {cacheFiles, garbage, ids} from '../../catalog/helpers.js';
import {createHome} from '../../helpers/home.js';
import {Transcript} from '../../helpers/transcript.js';

test('it counts sessions and runs, and names what it skipped', async () => {
	const home = createHome();
	const session = new Transcript(home).prompt('one').save();
	session.run('Explore').prompt('two').save();
	new Transcript(home).typed('three');
	fs.appendFileSync(session.path, '{"type":"us\n');
	expect(await home.run(['index'])).toMatchObject({
		exitCode: 0,
		stdout: 'The index is up to date: 2 sessions (1 expired) and 1 subagent run.',
		stderr: expect.stringContaining(`${session.id}.jsonl: 1 damaged line`),
	});
	expect(await home.json(['index'])).toEqual([{sessions: 2, expired: 1, runs: 1, skipped: [{path: session.path, reason: '1 damaged line', isLoss: true}]}]);
	expect(fs.statSync(cacheFiles(home, /^claude-\w+$/)[0]).mode & 0o777).toBe(0o700);
});

test('--no-refresh answers from the index as it is', async () => {
	const home = createHome();
	const session = new Transcript(home).prompt('pelican').save();
	await home.run(['index']);
	session.reply('walrus').save();
	expect(await ids(home, 'walrus', '--no-refresh')).toEqual([]);
	expect(await ids(home, 'walrus')).toEqual([session.id]);
});

test('--rebuild leaves no trace of what was deleted, nor of an index of another version', async () => {
	const home = createHome();
	const session = new Transcript(home).prompt('hunter2secret').save();
	const holders = () => cacheFiles(home, /\//).filter(file => fs.readFileSync(file).includes('hunter2secret'));
	await home.run(['index']);
	expect(holders()).not.toEqual([]);
	home.write(holders()[0].replace(/[^/]+$/, 'index-0-7.db'), 'hunter2secret');
	fs.rmSync(session.path);
	await home.run(['index', '--rebuild']);
	expect(holders()).toEqual([]);
});

test.for([
	['garbage', () => garbage(500)],
	['JSON of another shape', () => '{"sessions":7}'],
	['one changed byte', text => text.replace('"title"', '"titlf"')],
])('the file for the opening frame is ignored, then written again, when it holds %s', async ([, damage]) => {
	const home = createHome();
	const profile = await home.profile();
	new Transcript(home).prompt('pelican').save();
	await home.run(['index']);
	const [file] = cacheFiles(home, /newest-/);
	fs.writeFileSync(file, damage(fs.readFileSync(file, 'utf8')));
	expect(readNewest([profile])).toEqual({sessions: [], total: 0});
	await home.run(['index']);
	expect(readNewest([profile])).toMatchObject({sessions: [{title: 'pelican'}], total: 1});
});

test('the file for the opening frame catches up after a run that was killed before writing it', async () => {
	const home = createHome();
	const session = new Transcript(home).prompt('pelican').save();
	await home.run(['index']);
	const [file] = cacheFiles(home, /newest-/);
	const stale = fs.readFileSync(file);
	session.name('birds').save();
	await home.run(['index']);
	fs.writeFileSync(file, stale);
	await home.run(['index']);
	expect(readNewest([await home.profile()]).sessions).toMatchObject([{title: 'birds'}]);
});
