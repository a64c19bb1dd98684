import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {resolveProfile, type Profile} from '../config/profile.js';
import {agentFiles} from './content/agents.js';
import {demoMemoryFiles} from './content/memories.js';
import {openSessions} from './content/open-sessions.js';
import {otherSessions} from './content/other-projects.js';
import {overnightRuns} from './content/overnight.js';
import {shopSessions} from './content/shop-api.js';
import {showcase} from './content/showcase.js';
import {teamSessions} from './content/team.js';
import {writeFile} from './files.js';
import {moveToTemporaryHome} from './home.js';
import {writeSessions} from './sessions.js';

const projects = ['shop-api', 'storefront', 'infra', 'docs-site'];

/** From here on, this process and its children see a sample fleet in place of the user's home, and work in its first project. */
export function enterDemo(): Profile[] {
	const home = moveToTemporaryHome();
	const profile = resolveProfile(path.join(home, '.claude'));
	const now = Date.now();
	for (const project of projects) {
		makeRepository(path.join(home, 'work', project));
	}

	for (const {file, content, age} of [...agentFiles, ...demoMemoryFiles(home)]) {
		writeFile(path.join(home, file), content, now - age);
	}

	writeSessions(profile, home, [showcase, ...shopSessions, ...otherSessions, ...openSessions, ...overnightRuns, ...teamSessions], now);
	process.chdir(path.join(home, 'work', projects[0]!));
	process.env.PWD = process.cwd();
	return [profile];
}

/** Makes the smallest folder that git accepts as a repository. */
function makeRepository(root: string): void {
	writeFile(path.join(root, '.git/HEAD'), 'ref: refs/heads/main\n');
	fs.mkdirSync(path.join(root, '.git/objects'));
	fs.mkdirSync(path.join(root, '.git/refs'));
}
