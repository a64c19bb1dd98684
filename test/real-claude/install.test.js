// Here because, like its neighbours, it needs the registry. It installs what is committed.
import fs from 'node:fs';
import process from 'node:process';
import {execa} from 'execa';
import {expect, test} from 'vitest';
import {createHome, root} from '../helpers/home.js';

const timeout = 600_000;

async function clone(home) {
	await execa('git', ['-c', 'safe.directory=*', 'clone', '--quiet', root, home.at('clone')]);
	return home.at('clone');
}

// The outer npm's settings would point the inner one at this checkout.
function npm(args, cwd) {
	const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?:package|lifecycle|config_(?:local_|global_)?prefix)|^NODE_ENV/.test(name)));
	return execa('npm', ['--no-audit', '--no-fund', ...args], {cwd, env, extendEnv: false});
}

async function expectWorking(home) {
	fs.rmSync(home.at('clone'), {recursive: true});
	const {stdout} = await execa(home.at('prefix/bin/ccmuster'), ['list', 'distroless', '--json'], {env: home.env, extendEnv: false});
	expect(JSON.parse(stdout).title).toBe('Shrink Docker image');
}

test('a fresh clone starts, and its tarball installs without scripts', {timeout}, async () => {
	const home = createHome().stage('recorded-sessions');
	const checkout = await clone(home);
	const {stdout} = await npm(['--silent', 'start', '--', '--demo', 'list'], checkout);
	expect(stdout).toContain('Payments: webhook dedupe');
	const packed = await npm(['--silent', 'pack'], checkout);
	await npm(['install', '--global', '--ignore-scripts', '--prefix', home.at('prefix'), `./${packed.stdout.trim()}`], checkout);
	await expectWorking(home);
});

test('it installs straight from git', {timeout}, async () => {
	const home = createHome().stage('recorded-sessions');
	const {stderr} = await npm(['install', '--global', '--prefix', home.at('prefix'), `git+file://${await clone(home)}`], home.path);
	expect(stderr).not.toContain('TAR_ENTRY_ERROR');
	await expectWorking(home);
});
