import fs from 'node:fs';
import {expect, onTestFinished, test, vi} from 'vitest';
import {writeAtomically, writeNewFile} from '../../source/basics/safe-writes.js';
import {createHome} from '../helpers/home.js';

function spyOn(method, implementation) {
	const spy = vi.spyOn(fs, method).mockImplementation(implementation);
	onTestFinished(() => spy.mockRestore());
}

test('a file that replaces another is flushed with its folder, and so is each folder made for it', () => {
	const home = createHome();
	const file = home.at('data/pins/a.json');
	const flushed = [];
	spyOn('fsyncSync', descriptor => flushed.push([fs.fstatSync(descriptor).ino, fs.existsSync(file)]));
	writeAtomically(file, '{}');
	const inode = name => fs.statSync(home.at(name)).ino;
	expect(flushed).toEqual([[inode('.'), false], [inode('data'), false], [inode(file), false], [inode('data/pins'), true]]);
});

test('a new file has no name until it is whole, and leaves nothing behind if its content fails', async () => {
	const home = createHome();
	const file = home.at('bin/export.md');
	const before = fs.readdirSync(home.at('bin'));
	async function * failing() {
		yield 'The first half';
		expect(fs.existsSync(file)).toBe(false);
		throw new Error('The transcript is gone');
	}

	await expect(writeNewFile(file, failing())).rejects.toThrow('The transcript is gone');
	expect(fs.readdirSync(home.at('bin'))).toEqual(before);
});

test.each([true, false])('a new file is private, and replaces neither a file nor a link (hard links: %s)', async hasHardLinks => {
	const home = createHome();
	if (!hasHardLinks) {
		spyOn('linkSync', () => {
			throw Object.assign(new Error('no hard links'), {code: 'EPERM'});
		});
	}

	fs.mkdirSync(home.at('out'));
	fs.symlinkSync('target', home.at('out/link'));
	await writeNewFile(home.at('out/a'), ['one ', Buffer.from('two')]);
	await expect(writeNewFile(home.at('out/a'), ['other'])).rejects.toThrow('already exists');
	await expect(writeNewFile(home.at('out/link'), ['other'])).rejects.toThrow('already exists');
	expect(fs.readdirSync(home.at('out'))).toEqual(['a', 'link']);
	expect([fs.readFileSync(home.at('out/a'), 'utf8'), fs.statSync(home.at('out/a')).mode & 0o777]).toEqual(['one two', 0o600]);
});
