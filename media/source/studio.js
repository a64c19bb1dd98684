// The demo in a tmux server and a home of its own, with a camera on it.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {setTimeout as sleep} from 'node:timers/promises';
import {execa, execaSync} from 'execa';

const cli = path.resolve(import.meta.dirname, '../../dist/cli.js');
const patience = 15_000;
const stillness = 400;
const secondsALetter = 0.11;

/** Plays a scene, and gives the frames that it shot. */
export async function film({columns, rows, play}) {
	const studio = new Studio();
	const close = () => studio.close();
	process.once('exit', close);
	try {
		await studio.tmux('new-session', '-d', '-x', columns, '-y', rows, process.execPath, cli, '--demo', ';', 'set-option', 'status', 'off', ';', 'set-option', 'remain-on-exit', 'on');
		await studio.tmux('resize-window', '-x', columns, '-y', rows);
		await play(studio);
		return studio.frames;
	} finally {
		process.off('exit', close);
		close();
	}
}

class Studio {
	frames = [];
	#home = fs.mkdtempSync(path.join(os.tmpdir(), 'ccm-media-'));

	async tmux(...args) {
		const env = {HOME: this.#home, PATH: process.env.PATH, LANG: 'C.UTF-8', TZ: 'UTC'};
		const {stdout} = await execa('tmux', ['-u', '-f', '/dev/null', '-S', path.join(this.#home, 'socket'), ...args.map(String)], {env, extendEnv: false, cwd: this.#home});
		return stdout;
	}

	/** By tmux's names: `Enter`, `Escape`, `C-o`. */
	async press(...keys) {
		await this.tmux('send-keys', ...keys);
	}

	async type(text) {
		await this.tmux('send-keys', '-l', '--', text);
	}

	/** Shoots a frame for each letter. */
	async typeSlowly(text) {
		for (const letter of text) {
			await this.type(letter);
			await this.shoot(secondsALetter);
		}
	}

	/** Waits until all of these texts or patterns are on screen. */
	async see(...texts) {
		const deadline = Date.now() + patience;
		for (;;) {
			const screen = await this.tmux('capture-pane', '-p');
			const absent = texts.find(text => typeof text === 'string' ? !screen.includes(text) : !text.test(screen));
			if (absent === undefined) {
				return;
			}

			if (Date.now() > deadline) {
				throw new Error(`“${absent}” never came:\n${screen}`);
			}

			await sleep(50);
		}
	}

	/** Keeps the screen, once it has stopped changing, to be shown for this long. `caption` names the key that led to it. */
	async shoot(seconds = 1, caption = '') {
		const capture = () => this.tmux('display-message', '-p', '#{cursor_flag} #{cursor_x} #{cursor_y}', ';', 'capture-pane', '-e', '-p', '-N');
		let earlier;
		let latest = await capture();
		while (latest !== earlier) {
			await sleep(stillness);
			[earlier, latest] = [latest, await capture()];
		}

		const [place, ...lines] = latest.split('\n');
		const [isShown, column, row] = place.split(' ').map(Number);
		this.frames.push({lines, cursor: isShown ? {column, row} : undefined, seconds, caption});
	}

	close() {
		execaSync('tmux', ['-S', path.join(this.#home, 'socket'), 'kill-server'], {reject: false});
		fs.rmSync(this.#home, {recursive: true, force: true});
	}
}
