// A scratch home, and the built program run in it with a clean environment.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import {onTestFinished} from 'vitest';
import {projectFolderName} from '../../source/claude/paths.js';

export const root = path.resolve(import.meta.dirname, '../..');
export const cli = path.join(root, 'dist/cli.js');
export const fixtures = path.join(root, 'test/fixtures');

export const isWindows = process.platform === 'win32';

const recordedAt = Date.parse('2026-12-25T12:00:00Z');

/** A home that is removed when the test ends. */
export function createHome() {
	const home = new Home();
	onTestFinished(() => home.remove());
	return home;
}

export class Home {
	// Staged files are all dated from this one moment, because the gaps between their endings decide what counts as a shutdown.
	#createdAt = Date.now();
	path = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ccm-')));
	claudeDir = path.join(this.path, '.claude');
	env = {
		HOME: this.path,
		...isWindows ? windowsVariables(this.path) : unixVariables(this.path),
		LANG: 'C.UTF-8',
		TERM: 'xterm-256color',
		TZ: 'UTC',
		XDG_RUNTIME_DIR: path.join(this.path, '.run'),
		TMUX_TMPDIR: path.join(this.path, '.run'),
	};

	constructor() {
		for (const folder of ['.claude', '.run', 'bin']) {
			fs.mkdirSync(this.at(folder), {mode: 0o700});
		}

		// Node's own folder is not on the PATH, because it may hold this machine's `claude` too.
		if (isWindows) {
			this.write('bin/node.cmd', `@"${process.execPath}" %*\r\n`);
			this.write('bin/ccmuster.cmd', `@"${process.execPath}" "${cli}" %*\r\n`);
		} else {
			fs.symlinkSync(process.execPath, this.at('bin/node'));
			fs.symlinkSync(cli, this.at('bin/ccmuster'));
		}
	}

	/** The same object that the program makes for this home's Claude directory. */
	async profile() {
		const {resolveProfile} = await import('../../source/config/profile.js');
		Object.assign(process.env, {HOME: this.path, USERPROFILE: this.path});
		return resolveProfile(this.claudeDir);
	}

	at(...parts) {
		return path.resolve(this.path, ...parts);
	}

	write(name, content, options) {
		fs.mkdirSync(path.dirname(this.at(name)), {recursive: true});
		fs.writeFileSync(this.at(name), content, options);
		return this.at(name);
	}

	/** Never rejects: look at `exitCode`, `stdout` and `stderr`. */
	run(args, {env, ...options} = {}) {
		return execa(process.execPath, [cli, ...args], {
			cwd: this.path, env: {...this.env, ...env}, extendEnv: false, reject: false, ...options.input === undefined && {stdin: 'ignore'}, ...options,
		});
	}

	/** The rows of a command run with `--json`. */
	async json(args, options) {
		const {exitCode, stdout, stderr} = await this.run([...args, '--json'], options);
		if (exitCode !== 0 && exitCode !== 1) {
			throw new Error(`ccmuster ${args.join(' ')} exited with ${exitCode}: ${stderr}`);
		}

		return stdout.split('\n').filter(Boolean).map(line => JSON.parse(line));
	}

	/** Lays out recordings from test/fixtures as if made in this home, with files a day old. */
	stage(...names) {
		for (const recording of names.map(name => path.join(fixtures, name))) {
			const base = fs.existsSync(path.join(recording, '.claude')) ? this.path : this.claudeDir;
			for (const name of fs.readdirSync(recording, {recursive: true})) {
				if (fs.statSync(path.join(recording, name)).isFile() && name !== 'README.md' && name !== 'expected.json') {
					this.#stageFile(path.join(recording, name), base, name);
				}
			}
		}

		return this;
	}

	/** A recorded path or text, as it is in this home. In JSON, the backslashes of a Windows path are doubled. */
	staged(text, isJson = false) {
		const rehome = (_, rest) => (this.path + rest).replaceAll(/[\\/]/g, isJson && isWindows ? '\\\\' : path.sep);
		return text.replaceAll(/(?<="cwd":")\/home\/(?:dev|ana)\b([^"\\]*)/g, rehome)
			.replaceAll(/\/home\/(?:dev|ana)\b([^\s"`'\\)<]*)/g, rehome)
			.replaceAll(/-home-(?:dev|ana)\b/g, projectFolderName(this.path));
	}

	// A process that is still ending may write a last file, as bash does its history. Node's own retries do not look for new ones.
	remove(attempts = 10) {
		try {
			fs.rmSync(this.path, {recursive: true, force: true});
		} catch (error) {
			// Windows cannot remove an index that this process has opened, since libsql keeps it open. It is left in the temporary folder.
			if (isWindows && ['EBUSY', 'EPERM', 'ENOTEMPTY'].includes(error.code)) {
				return;
			}

			if (error.code !== 'ENOTEMPTY' || attempts === 1) {
				throw error;
			}

			this.remove(attempts - 1);
		}
	}

	#stageFile(source, base, name) {
		const isJson = /\.jsonl?(?:\.record)?$/.test(name);
		const text = this.staged(fs.readFileSync(source, 'utf8'), isJson);
		const directories = [...text.matchAll(/"cwd":("[^"]+")/g)].map(match => isJson ? JSON.parse(match[1]) : '').filter(cwd => cwd.startsWith(this.path));
		for (const directory of new Set(directories)) {
			fs.mkdirSync(directory, {recursive: true});
		}

		const parts = name.split(path.sep).map(part => part.length > 200 ? projectFolderName(directories[0]) : this.staged(part));
		const file = this.write(path.join(base, ...parts), text, {flag: name === 'history.jsonl' ? 'a' : 'w'});
		const lastTime = [...text.matchAll(/"timestamp":"([^"]+)"/g)].at(-1)?.[1];
		if (lastTime) {
			const mtime = new Date(Date.parse(lastTime) - recordedAt + this.#createdAt - 86_400_000);
			fs.utimesSync(file, mtime, mtime);
		}
	}
}

function unixVariables(home) {
	return {PATH: [path.join(home, 'bin'), '/usr/bin', '/bin', '/usr/local/bin', '/opt/homebrew/bin'].join(':'), SHELL: '/bin/sh'};
}

function windowsVariables(home) {
	const {SystemRoot, ComSpec, PATHEXT, TEMP} = process.env;
	return {
		SystemRoot,
		ComSpec,
		PATHEXT,
		TEMP,
		PATH: [path.join(home, 'bin'), path.join(SystemRoot, 'System32')].join(';'),
		USERPROFILE: home,
		APPDATA: path.join(home, 'AppData/Roaming'),
		LOCALAPPDATA: path.join(home, 'AppData/Local'),
	};
}

/** What was typed or scripted in each recorded session, as rows with an `id`. */
export const recorded = Object.entries(JSON.parse(fs.readFileSync(path.join(fixtures, 'recorded-sessions/expected.json'), 'utf8')))
	.map(([id, facts]) => ({id, ...facts}));

export function recordedId(scenario) {
	return recorded.find(session => session.scenario === scenario).id;
}
