import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import {expect, test} from 'vitest';
import {programsIn} from '../../../source/fleet/hooks/command.js';
import {createHome, root} from '../../helpers/home.js';
import {readUnit} from '../../helpers/units.js';

/** Lays Node and ccmuster out as a package manager does, and installs the hooks and the login unit with them. */
async function installFrom({node, ours, links = {}, onPath = []}) {
	const home = createHome();
	fs.rmSync(home.at('bin/node'));
	home.write('bin/systemctl', '#!/bin/sh\n', {mode: 0o755});
	fs.cpSync(process.execPath, home.at(node), {mode: fs.constants.COPYFILE_FICLONE});
	fs.cpSync(path.join(root, 'dist'), home.at(ours, 'dist'), {recursive: true, filter: file => !file.endsWith('.map')});
	for (const [link, target] of Object.entries({...links, [`${ours}/node_modules`]: path.join(root, 'node_modules')})) {
		fs.mkdirSync(path.dirname(home.at(link)), {recursive: true});
		fs.symlinkSync(home.at(target), home.at(link));
	}

	const env = {...home.env, PATH: [...onPath.map(folder => home.at(folder)), home.env.PATH].join(':')};
	const args = [home.at(ours, 'dist/cli.js'), 'service', 'install', '--hooks', '--platform', 'systemd'];
	const {stderr} = await execa(home.at(node), args, {env, extendEnv: false});
	const {hooks} = JSON.parse(fs.readFileSync(home.at('.claude/settings.json'), 'utf8'));
	const [unitNode, , unitScript] = readUnit(home.at('.config/systemd/user/ccmuster-restore.service')).command;
	const paths = [...programsIn(hooks.SessionStart[0].hooks[0]), unitNode, unitScript];
	return {stderr, paths: paths.map(file => path.relative(home.path, file))};
}

test('with Homebrew and pnpm, hooks and units name the links that an upgrade moves', async () => {
	const ours = 'pnpm/global/5/.pnpm/ccmuster@0.1.0/node_modules/ccmuster';
	const {stderr, paths} = await installFrom({
		node: 'brew/Cellar/node@22/22.13.1/bin/node',
		ours,
		links: {'brew/opt/node@22': 'brew/Cellar/node@22/22.13.1', 'pnpm/global/5/node_modules/ccmuster': ours},
	});
	expect(paths).toEqual(['hook', 'cli'].flatMap(name => ['brew/opt/node@22/bin/node', `pnpm/global/5/node_modules/ccmuster/dist/${name}.js`]));
	expect(stderr).not.toContain('upgrade');
});

test('with fnm and npx there are no such links, and it warns', async () => {
	const node = 'fnm/node-versions/v22.13.1/installation/bin/node';
	const {stderr, paths} = await installFrom({
		node, ours: '.npm/_npx/0a1b/node_modules/ccmuster', links: {'fnm_multishells/12_34/bin': path.dirname(node)}, onPath: ['fnm_multishells/12_34/bin'],
	});
	expect(paths[0]).toBe(node);
	expect(stderr).toMatch(/v22\.13\.1.*an upgrade.*_npx.*may remove/s);
});
