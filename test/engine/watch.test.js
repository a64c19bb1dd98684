import path from 'node:path';
import {expect, onTestFinished, test} from 'vitest';
import {FolderWatch} from '../../source/engine/watch.js';
import {createHome} from '../helpers/home.js';

test('every folder is watched from the first call', async () => {
	const home = createHome();
	const names = ['a', 'b', 'c'];
	const folders = names.map(name => path.dirname(home.write(`${name}/file`, '')));
	const changed = new Set();
	const watch = new FolderWatch(10, folder => changed.add(folder));
	onTestFinished(() => watch.follow([]));
	expect([watch.follow(folders), watch.follow(folders)]).toEqual([true, false]);
	for (const name of names) {
		home.write(`${name}/file`, 'new');
	}

	await expect.poll(() => changed).toEqual(new Set(folders));
});
