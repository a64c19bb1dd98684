// For the tests in test/windows, which run on Windows or under Wine.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import {onTestFinished} from 'vitest';

/** Puts a `.cmd` of this name on the home's PATH, which notes how it was run and then runs `then`, in JavaScript. Gives a function that lists its runs. */
export function fakeProgram(home, name, then = '') {
	const log = home.write(`${name}-runs.jsonl`, '');
	const script = home.write(`${name}.cjs`, String.raw`
		const args = process.argv.slice(2);
		require('node:fs').appendFileSync(${JSON.stringify(log)}, JSON.stringify({args, cwd: process.cwd(), env: process.env}) + '\n');
		${then}
	`);
	home.write(`bin/${name}.cmd`, `@"${process.execPath}" "${script}" %*\r\n`);
	return () => fs.readFileSync(log, 'utf8').split('\n').filter(Boolean).map(line => JSON.parse(line));
}

/** Starts a process whose program has this name, until the test ends. Gives its pid. */
export function startProcessNamed(home, name) {
	fs.copyFileSync(process.env.ComSpec, home.at(name));
	const child = execa(home.at(name), {stdout: 'ignore', reject: false});
	onTestFinished(async () => {
		child.stdin.end();
		await child;
	});
	return child.pid;
}

/** The fields of a Windows pid file that identify a process which began just now. */
export function windowsIdentity(pid, host = os.hostname()) {
	return {pid, pidDomain: `win32:${host}`, procStart: String(BigInt(Date.now() + 11_644_473_600_000) * 10_000n)};
}

/** The npm that came with this Node. Under Wine it works from a cache, which under-wine.sh has filled. */
export function npm(args, cwd) {
	const script = path.join(path.dirname(process.execPath), 'node_modules/npm/bin/npm-cli.js');
	const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?:package|lifecycle|config_(?:local_|global_)?prefix)|^node_env/i.test(name)));
	return execa(process.execPath, [script, '--no-audit', '--no-fund', '--ignore-scripts', ...args], {cwd, env, extendEnv: false});
}
