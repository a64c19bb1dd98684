// Nothing is lost and nothing is stuck, whatever happens to the index or lies among the transcripts.
import fs from 'node:fs';
import process from 'node:process';
import {execa, execaSync} from 'execa';
import {expect, onTestFinished, test} from 'vitest';
import {Database} from '../../../source/catalog/database.js';
import {indexedSummary} from '../../../source/catalog/read/indexed-summary.js';
import {cli, createHome, recordedId} from '../../helpers/home.js';
import {openTerminal} from '../../helpers/terminal.js';
import {Transcript} from '../../helpers/transcript.js';
import {cacheFiles, garbage, ids} from '../helpers.js';

const mebibyte = 1024 * 1024;

/** Over 16 MiB in all, so that the worker thread is used. */
function fillHome(home) {
	const sessions = Array.from({length: 60}, (_, index) => new Transcript(home, {time: 1e12 - (index * 1e6)}));
	return sessions.map(session => session.prompt('pelican').tool('Bash', {}, 'some output '.repeat(25_000)).save().id);
}

test('after SIGKILL at any point of indexing, the next run is right', async () => {
	const home = createHome();
	const expected = fillHome(home);
	const written = () => cacheFiles(home, /\.db/).reduce((sum, file) => sum + (fs.statSync(file, {throwIfNoEntry: false})?.size ?? 0), 1);
	for (const bytes of [1, 50_000, 300_000, 1_000_000, 2_000_000]) {
		const child = home.run(['index']);
		await expect.poll(() => written() > bytes || child.exitCode !== null, {interval: 2}).toBe(true);
		child.kill('SIGKILL');
		await child;
	}

	const rows = await home.json(['list', 'pelican', 'output']);
	expect(rows.map(({id, prompts}) => [id, prompts])).toEqual(expected.map(id => [id, 1]));
});

test('five instances at once all answer rightly, on no index and on a damaged one', async () => {
	const home = createHome();
	const expected = fillHome(home);
	const five = () => Promise.all(Array.from({length: 5}, () => ids(home, 'pelican')));
	expect(await five()).toEqual(Array.from({length: 5}, () => expected));
	for (const file of cacheFiles(home, /\.db/)) {
		fs.writeFileSync(file, garbage(8192));
	}

	expect(await five()).toEqual(Array.from({length: 5}, () => expected));
});

test.for([
	['a garbage header', bytes => bytes.fill(garbage(100), 0, 100)],
	['garbage after its first page', bytes => bytes.fill(garbage(5000), 4096)],
	['text that is no longer UTF-8', bytes => Buffer.from(bytes.toString('latin1').replaceAll('pelican"', 'pelica\u00FF"'), 'latin1')],
	['its second half cut off', bytes => bytes.subarray(0, bytes.length / 2)],
])('an index with %s is rebuilt without a word', async ([, damage]) => {
	const home = createHome();
	new Transcript(home).prompt('pelican').save();
	await home.run(['index']);
	const [file] = cacheFiles(home, /\.db$/);
	fs.writeFileSync(file, damage(fs.readFileSync(file)));
	expect(await home.run(['list', 'pelican'])).toMatchObject({exitCode: 0, stdout: expect.stringContaining('pelican'), stderr: ''});
	expect(fs.existsSync(file)).toBe(false);
});

test.for([['full', 'size=64k', 'disk is full'], ['read-only', 'ro', 'read-only']])('a cache that is %s is named as the cause', async ([, options, cause], {skip}) => {
	const home = createHome();
	const session = new Transcript(home).prompt('pelican').save();
	fs.mkdirSync(home.at('.cache'));
	const mounted = (...command) => execa('unshare', ['-rm', 'sh', '-c', `mount -t tmpfs -o ${options} none .cache && exec "$@"`, 'sh', ...command], {
		cwd: home.path, env: home.env, extendEnv: false, reject: false,
	});
	const probe = await mounted('true');
	skip(probe.failed, 'no private tmpfs can be mounted here');
	expect(await mounted(process.execPath, cli, 'list')).toMatchObject({exitCode: 2, stderr: expect.stringContaining(cause)});
	expect(await ids(home)).toEqual([session.id]);
});

test('a full cache that holds an index still answers, and says that it may be out of date', async ({skip}) => {
	const home = createHome();
	const session = new Transcript(home).prompt('pelican').save();
	fs.mkdirSync(home.at('.cache'));
	const script = `
		mount -t tmpfs -o size=2m none .cache || exit 77
		"$@" index >/dev/null; cat /dev/zero >.cache/fill 2>/dev/null; touch "$0"; "$@" list pelican --json
	`;
	const result = await execa('unshare', ['-rm', 'sh', '-c', script, session.path, process.execPath, cli], {cwd: home.path, env: home.env, extendEnv: false, reject: false});
	skip(result.exitCode === 77 || /unshare/.test(result.stderr), 'no private tmpfs can be mounted here');
	expect(result).toMatchObject({exitCode: 0, stdout: expect.stringContaining(session.id), stderr: expect.stringContaining('may be out of date')});
});

test('while a stopped process holds the index, others answer from what is there and say so', async () => {
	const home = createHome();
	const session = new Transcript(home).prompt('pelican').name('birds').save();
	await home.run(['index']);
	const holder = new Database(cacheFiles(home, /\.db$/)[0]);
	onTestFinished(() => holder.close());
	holder.execute('BEGIN IMMEDIATE');
	session.reply('walrus').save();
	const stale = {exitCode: 0, stdout: expect.stringContaining('pelican'), stderr: expect.stringContaining('may be out of date')};
	const results = await Promise.all([['list', 'pelican'], ['show', 'birds'], ['index']].map(command => home.run(command)));
	expect(results).toMatchObject([stale, stale, {exitCode: 2, stderr: expect.stringContaining('seems to be stopped')}]);
});

test('an SQL error that is no damage is reported, and a newer release’s index is left alone', async () => {
	const home = createHome();
	new Transcript(home).prompt('pelican').save();
	await home.run(['index']);
	const [file] = cacheFiles(home, /\.db$/);
	const newer = home.write(file.replace(/[^/]+$/, 'index-999-0.db'), 'newer');
	const database = new Database(file);
	database.execute('DROP TABLE ranges');
	database.close();
	expect(await home.run(['list', 'pelican'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('no such table')});
	expect(fs.existsSync(file)).toBe(true);
	await home.run(['index', '--rebuild']);
	expect([await ids(home, 'pelican'), fs.readFileSync(newer, 'utf8')]).toEqual([[expect.any(String)], 'newer']);
});

test('under a small heap, one line of 40 MB in saved output is read, and its base64 is not indexed', async () => {
	const home = createHome();
	const session = new Transcript(home).prompt('Dump it').save();
	const blob = garbage(3 * mebibyte).toString('base64');
	home.write(`${session.path.replace('.jsonl', '')}/tool-results/b1.txt`, `pelican ${blob.repeat(10)} walrus`);
	expect(await home.json(['list', '--exact', 'pelican', 'walrus'], {env: {NODE_OPTIONS: '--max-old-space-size=60'}})).toHaveLength(1);
	expect(fs.statSync(cacheFiles(home, /\.db$/)[0]).size).toBeLessThan(mebibyte);
});

test('under a small heap, huge lines, deep JSON, a FIFO and a symlink loop cost only themselves', async () => {
	const home = createHome();
	const sessions = [200, 2048].map(size => {
		const session = new Transcript(home, {time: 1e12 - size}).prompt('pelican').save();
		fs.truncateSync(session.path, size * mebibyte);
		fs.appendFileSync(session.path, '\n');
		return session.reply('walrus').save();
	});
	const deep = JSON.stringify(new Transcript(home).tool('Bash', {command: 'DEEP'}, '').records[0]).replace('"DEEP"', '['.repeat(100_000) + ']'.repeat(100_000));
	fs.appendFileSync(sessions[0].path, `${deep}\n`);
	fs.appendFileSync(sessions[1].path, '{"type":"user", torn\n');
	const fifo = sessions[0].path.replace(sessions[0].id, 'fifo');
	execaSync('mkfifo', [fifo]);
	fs.symlinkSync('loop', home.at('.claude/projects/loop'));

	const options = {env: {NODE_OPTIONS: '--max-old-space-size=100'}};
	expect(await home.json(['list', 'pelican', 'walrus'], options)).toHaveLength(2);
	const findings = await home.json(['doctor'], options);
	expect(Object.fromEntries(findings.filter(({check}) => check === 'transcript-skipped').map(({path, message}) => [path, message]))).toEqual({
		[sessions[0].path]: expect.stringContaining('1 line over 64 MiB'),
		[sessions[1].path]: expect.stringMatching(/1 damaged line.*1 line over 64 MiB/),
		[fifo]: expect.stringContaining('it is not a regular file'),
		[home.at('.claude/projects/loop')]: expect.stringContaining('a symlink loop'),
	});
});

// Linux takes 128 KiB an argument and 2 MiB in all. macOS takes 1 MiB in all, with the environment.
test.for(['list', 'search', 'agents'])('under a small heap, %s refuses a query of 1 MB', async command => {
	const words = Array.from({length: 10}, () => 'many words'.repeat(10_000));
	const result = await createHome().run([command, ...words], {env: {NODE_OPTIONS: '--max-old-space-size=100'}});
	expect(result).toMatchObject({exitCode: 2, stderr: expect.stringContaining('the limit is 500')});
});

test('a full id of a large transcript is answered from the index only while that is current', async () => {
	const home = createHome();
	const profile = await home.profile();
	const session = new Transcript(home).prompt('pelican').record({type: 'mode', padding: ' '.repeat(17 * mebibyte)}).save();
	expect(await home.json(['show', session.id])).toMatchObject([{text: 'pelican'}]);
	expect(cacheFiles(home, /\.db/)).toEqual([]);
	await home.run(['index']);
	expect(indexedSummary(profile, session.path)).toMatchObject({prompts: 1});
	session.prompt('walrus').save();
	expect(indexedSummary(profile, session.path)).toBeUndefined();
});

test('the picker and the commands that only read leave the Claude directory as it was', async () => {
	const home = createHome().stage('recorded-sessions', 'recorded-memory');
	const id = recordedId('subagent');
	const snapshot = () => fs.readdirSync(home.claudeDir, {recursive: true}).sort().map(name => {
		const stats = fs.statSync(home.at('.claude', name));
		return [name, stats.mtimeMs, stats.isFile() && fs.readFileSync(home.at('.claude', name), 'latin1')];
	});
	const before = snapshot();
	for (const command of ['index --rebuild', 'list redis', 'search webhok', `show ${id}`, 'agents', 'memory docs-writer', 'doctor', 'restore --dry-run', `resume ${id} --print`]) {
		const {exitCode, stderr} = await home.run(command.split(' '));
		expect([0, 1], `${command}: ${stderr}`).toContain(exitCode);
	}

	const terminal = await openTerminal(home);
	await terminal.run('ccmuster webhook; echo "exit $?"');
	await terminal.waitFor(/\d match/);
	for (const [key, text] of [['C-o', 'esc back'], ['Escape', 'tab agents'], ['BTab', 'tab sessions'], ['BTab', 'tab doctor'], ['BTab', 'tab learned'], ['Enter', 'esc back'], ['C-c', 'exit 130']]) {
		await terminal.press(key);
		await terminal.waitFor(text);
	}

	expect(snapshot()).toEqual(before);
});
