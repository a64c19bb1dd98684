// A shell in a private tmux server, driven as a person would.
import {randomUUID} from 'node:crypto';
import {execa} from 'execa';
import {expect, onTestFinished} from 'vitest';

export async function openTerminal(home, {columns = 120, rows = 30, env, cwd = home.path} = {}) {
	const terminal = new Terminal(home, env);
	onTestFinished(() => terminal.close());
	await terminal.tmux('new-session', '-d', '-x', columns, '-y', rows, '-c', cwd, 'env', 'PS1=$ ', 'sh');
	await terminal.waitFor('$');
	return terminal;
}

class Terminal {
	constructor(home, env) {
		this.socket = home.at('.run', randomUUID().slice(0, 8));
		this.options = {env: {...home.env, ...env}, extendEnv: false};
	}

	async tmux(...args) {
		const {stdout} = await execa('tmux', ['-u', '-f', '/dev/null', '-S', this.socket, ...args.map(String)], this.options);
		return stdout;
	}

	async type(text) {
		await this.tmux('send-keys', '-l', '--', text.replace(/;$/, String.raw`\;`));
	}

	/** By tmux's names: `Enter`, `Escape`, `C-o`, `Down`. */
	async press(...keys) {
		await this.tmux('send-keys', ...keys);
	}

	async run(command) {
		await this.type(command);
		await this.press('Enter');
	}

	async resize(columns, rows) {
		await this.tmux('resize-window', '-x', columns, '-y', rows);
	}

	async screen(...flags) {
		return this.tmux('capture-pane', '-p', ...flags);
	}

	/** Waits for text or a pattern, and gives the screen that showed it. */
	async waitFor(pattern) {
		let screen;
		await expect.poll(async () => {
			screen = await this.screen('-J');
			return screen;
		}).toMatch(pattern);
		return screen;
	}

	async waitUntilGone(pattern) {
		await expect.poll(() => this.screen('-J')).not.toMatch(pattern);
	}

	async close() {
		await execa('tmux', ['-S', this.socket, 'kill-server'], {...this.options, reject: false});
	}
}
