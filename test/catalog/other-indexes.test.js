// The indexes of other releases, and indexes made under another clock or with other facets.
import fs from 'node:fs';
import process from 'node:process';
import {execa} from 'execa';
import {expect, onTestFinished, test, vi} from 'vitest';
import {day} from '../../source/basics/time.js';
import {Database} from '../../source/catalog/database.js';
import {resolveProfile} from '../../source/config/profile.js';
import {createHome, root} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';
import {cacheFiles, ids, refreshed} from './helpers.js';

async function homeWithIndexes(...versions) {
	const home = createHome();
	new Transcript(home).prompt('pelican').save();
	await home.run(['index']);
	const [own] = cacheFiles(home, /\.db$/);
	const others = versions.map(version => [`index-${version}-0.db`, `newest-${version}.json`].map(name => home.write(own.replace(/[^/]+$/, name), '')));
	return {home, others};
}

function setAge(files, days) {
	const time = new Date(Date.now() - (days * day));
	for (const file of files) {
		fs.utimesSync(file, time, time);
	}
}

test('another release’s index stays while it is recent, and goes after a week or if it is dated far ahead', async () => {
	const {home, others: [recent, old, newer, future]} = await homeWithIndexes(2, 1, 998, 999);
	setAge(recent, 6);
	setAge([...old, ...newer], 8);
	setAge(future, -365);
	expect(await ids(home, 'pelican')).toHaveLength(1);
	expect([...recent, ...old, ...newer, ...future].filter(file => fs.existsSync(file))).toEqual(recent);
});

test('an older release’s index that a process has open stays, however old, even through --rebuild', async () => {
	const {home, others: [[file]]} = await homeWithIndexes(2);
	const script = `
		const database = new (require('libsql'))(process.argv[1]);
		database.exec('PRAGMA journal_mode = WAL; CREATE TABLE sessions (id)');
		process.send('open');
		process.on('message', () => process.send(database.prepare('INSERT INTO sessions VALUES (1)').run([]).changes));
	`;
	const picker = execa(process.execPath, ['-e', script, file], {cwd: root, ipc: true, reject: false});
	onTestFinished(() => picker.kill());
	await picker.getOneMessage();
	const oldFiles = () => cacheFiles(home, /[a-z]-2\b[^/]*$/);
	setAge(oldFiles(), 30);
	expect(await ids(home, 'pelican')).toHaveLength(1);
	await home.run(['index', '--rebuild']);
	await picker.sendMessage('write');
	expect([await picker.getOneMessage(), fs.existsSync(file)]).toEqual([1, true]);

	picker.kill('SIGKILL');
	await picker;
	setAge(oldFiles(), 30);
	await ids(home, 'pelican');
	expect(oldFiles()).toEqual([]);
});

async function lastActiveTimes(home, now) {
	vi.useFakeTimers({toFake: ['Date'], now});
	onTestFinished(() => vi.useRealTimers());
	const catalog = await refreshed({...resolveProfile(home.at('.claude')), cacheDir: home.at('index')});
	const times = catalog.cards().map(({lastActiveAt}) => lastActiveAt);
	catalog.close();
	return times;
}

test('what was indexed while the clock was wrong is read again once it is right', async () => {
	const now = Date.now();
	const home = createHome();
	new Transcript(home, {time: now - day}).prompt('yesterday').save();
	new Transcript(home, {time: now + (365 * day)}).prompt('a year ahead').save();
	const [ahead, yesterday] = await lastActiveTimes(home, now + (366 * day));
	expect(ahead).toBeGreaterThan(now);

	const corrected = await lastActiveTimes(home, now);
	expect(Math.max(...corrected)).toBeLessThan(now + day);
	expect(corrected).toContain(yesterday);

	expect(await lastActiveTimes(home, 1000 * day)).not.toContain(yesterday);
	expect(await lastActiveTimes(home, now)).toEqual(corrected);
});

test('an index that was made with other facets stores them again', async () => {
	const {home} = await homeWithIndexes();
	const database = new Database(cacheFiles(home, /\.db$/)[0]);
	database.execute('DELETE FROM facets; UPDATE meta SET json = \'"cwd"\' WHERE key = \'facets\'');
	database.close();
	expect(await ids(home, 'is:interactive')).toHaveLength(1);
});
