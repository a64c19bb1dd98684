// Run by vitest only because the harness for the real Claude Code needs it.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {test} from 'vitest';
import {projectFolderName} from '../../../source/claude/paths.js';
import {createHome} from '../../helpers/home.js';
import {startClaude} from '../../helpers/real-claude.js';
import {onScreen} from '../screen.js';
import {repeat} from '../timing.js';

test('times the real picker', async () => {
	const {folder, runs, output} = JSON.parse(process.env.BENCH_REQUEST);
	const home = createHome();
	const claude = await startClaude(home);
	const cwd = claude.project('measured');
	// A copy, since Claude Code writes to its directory and sweeps it. Its picker opens on one project.
	fs.cpSync(folder, path.join(home.claudeDir, 'projects', projectFolderName(cwd)), {recursive: true, dereference: true, preserveTimestamps: true});

	const launch = () => onScreen([home.at('bin/claude'), '--resume'], {env: home.env, cwd}, async screen =>
		await screen.until(text => / ago · /.test(text)) - screen.startedAt);
	// The first launch in a home sets it up.
	await launch();
	fs.writeFileSync(output, JSON.stringify(await repeat(runs, launch)));
});
