// The built program, pointed at one Claude directory from a home of its own. All that it writes goes to that home.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import {sum} from './processes.js';
import {onScreen} from './screen.js';

const cli = path.resolve(import.meta.dirname, '../../dist/cli.js');

export class Subject {
	constructor(claudeDir, home) {
		fs.mkdirSync(home, {recursive: true});
		this.claudeDir = claudeDir;
		this.cache = path.join(home, 'cache');
		this.options = {cwd: home, env: {HOME: home, XDG_CACHE_HOME: this.cache, PATH: process.env.PATH, LANG: 'C.UTF-8', TERM: 'xterm-256color'}};
	}

	run(args, options) {
		return execa(process.execPath, [cli, '--claude-dir', this.claudeDir, ...args], {...this.options, extendEnv: false, stdin: 'ignore', ...options});
	}

	async json([command, ...args]) {
		const result = await this.run([command, '--json', ...args], {reject: false});
		// 1 says only that nothing was found.
		if (result.failed && result.exitCode !== 1) {
			throw new Error(result.message);
		}

		return result.stdout.split('\n').filter(Boolean).map(line => JSON.parse(line));
	}

	pick(args, use, env) {
		return onScreen([process.execPath, cli, '--claude-dir', this.claudeDir, ...args], {...this.options, env: {...this.options.env, ...env}}, use);
	}

	/** The same directory, as a first launch finds it. */
	withoutIndex() {
		const home = `${this.options.cwd}-first`;
		fs.rmSync(home, {recursive: true, force: true});
		return new Subject(this.claudeDir, home);
	}

	transcripts() {
		return filesIn(path.join(this.claudeDir, 'projects')).filter(file => file.endsWith('.jsonl'));
	}
}

export function filesIn(folder) {
	return fs.readdirSync(folder, {recursive: true, withFileTypes: true}).filter(entry => entry.isFile()).map(entry => path.join(entry.parentPath, entry.name));
}

export function bytesIn(files) {
	return sum(files.map(file => fs.statSync(file).size));
}
