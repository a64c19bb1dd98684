import process from 'node:process';
import {expect, test} from 'vitest';
import {findProgram} from '../../source/platform/shell.js';
import {homeTmux} from '../helpers/fleet.js';
import {createHome} from '../helpers/home.js';
import {startClaude} from '../helpers/real-claude.js';
import {runUnit, verifyUnits} from '../helpers/units.js';

test.each(['systemd', 'launchd'])('%s: the command lines of both units do their jobs', async platform => {
	const home = createHome();
	const claude = await startClaude(home);
	homeTmux(home);
	for (const program of ['systemctl', 'launchctl']) {
		home.write(`bin/${program}`, '#!/bin/sh\n', {mode: 0o755});
	}

	const cwd = claude.project('100% "infra"');
	const id = await claude.print('Audit the dependencies', {cwd});
	const killed = await claude.converse('Rotate the keys', {cwd});
	process.kill(killed.pid, 'SIGKILL');
	await claude.waitUntilEnded(killed.pid);

	const prompt = '- Audit again: 100% of "$HOME"; & <report>';
	claude.script({when: prompt, replies: ['Nothing new.']});
	const [{files: [supervisor]}] = await home.json(['service', 'add', id, '--prompt', prompt, '--platform', platform]);
	const [{files: [restorer]}] = await home.json(['service', 'install', '--platform', platform]);
	if (platform === 'systemd' && findProgram('systemd-analyze')) {
		expect(await verifyUnits(home, [supervisor, restorer])).toBe('');
	}

	expect(await runUnit(home, supervisor)).toMatchObject({exitCode: 0, stdout: 'Nothing new.'});
	expect(JSON.stringify(claude.requests().at(-1).messages)).toContain('Audit the dependencies');
	expect(claude.transcript(id)).toContain('Nothing new.');

	expect(await runUnit(home, restorer)).toMatchObject({exitCode: 0});
	expect(await claude.waitUntilOpen(killed.id)).toMatchObject({cwd});
	expect(claude.processes()).toHaveLength(1);
});
