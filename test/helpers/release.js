// A home as an earlier release left it, with today's ccmuster installed where that one was.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {createHome, root} from './home.js';

export const releasedIds = Object.fromEntries(['swept', 'halves', 'weekly', 'daily', 'killed', 'quit']
	.map((name, index) => [name, `${String(index + 1).repeat(8)}-0000-4000-8000-000000000000`]));

export async function upgradedHome(release = '0.1.0') {
	const home = createHome().stage(`release-${release}`);
	// The data folder's name comes from the home's path. A test holds today's way of making it to the recorded name.
	const {dataDir} = await home.profile();
	const [recorded] = fs.readdirSync(home.at('.local/share/ccmuster'));
	const name = path.basename(dataDir);
	fs.renameSync(home.at('.local/share/ccmuster', recorded), home.at('.local/share/ccmuster', name));
	home.write('.claude/settings.json', fs.readFileSync(home.at('.claude/settings.json'), 'utf8').replaceAll(recorded, name));
	for (const [link, target] of [['.node/bin/node', process.execPath], ['.node/lib/node_modules/ccmuster', root]]) {
		fs.mkdirSync(path.dirname(home.at(link)), {recursive: true});
		fs.symlinkSync(target, home.at(link));
	}

	return home;
}
