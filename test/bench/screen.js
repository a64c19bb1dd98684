// A program on a real pty. tmux's control mode announces output as it comes, and tmux itself says what is then on screen.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {createInterface} from 'node:readline';
import {setTimeout as sleep} from 'node:timers/promises';
import {isAlive, treeOf} from './processes.js';

export const size = {columns: 140, rows: 40};

const patience = 60_000;

/** Calls `use` with the program just started. `screen.startedAt` leaves out the time that tmux took. */
export async function onScreen(command, {env, cwd}, use) {
	const screen = new Screen(command, env, cwd);
	try {
		await screen.start();
		return await use(screen);
	} finally {
		await screen.close();
	}
}

class Screen extends EventTarget {
	#folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ccm-pty-'));
	#answers = [];
	#block;
	#tmux;
	#outputs = 0;

	constructor(command, env, cwd) {
		super();
		const gate = ['sh', '-c', 'echo ready; read -r _; "$@"; echo "ended with $?"; read -r _', 'sh'];
		const session = ['new-session', '-x', size.columns, '-y', size.rows, ...gate, ...command];
		// The server ends with this client, however the benchmark does.
		const options = [';', 'set-option', 'destroy-unattached', 'on'];
		this.#tmux = spawn('tmux', ['-u', '-C', '-f', '/dev/null', '-S', path.join(this.#folder, 'socket'), ...session, ...options], {env, cwd, stdio: ['pipe', 'pipe', 'inherit']});
		createInterface({input: this.#tmux.stdout}).on('line', line => this.#read(line));
	}

	async start() {
		await once(this.#tmux, 'spawn');
		await this.#ask(`refresh-client -C ${size.columns}x${size.rows}`);
		await this.until(text => text.includes('ready'));
		this.shell = Number(await this.#ask('display-message -p "#{pane_pid}"'));
		this.startedAt = this.send('\r');
	}

	/** The program and all that it has started, itself first. */
	processes() {
		return treeOf(this.shell).slice(1);
	}

	/** Gives the moment at which the keys went. */
	send(keys) {
		const at = performance.now();
		this.#ask(`send-keys -H ${Buffer.from(keys).toString('hex').replaceAll(/../g, '$& ')}`);
		return at;
	}

	text() {
		return this.#ask('capture-pane -p');
	}

	/** Gives the moment at which the screen was first seen to pass. */
	async until(passes) {
		const signal = AbortSignal.timeout(patience);
		for (;;) {
			const outputs = this.#outputs;
			const text = await this.text();
			if (passes(text)) {
				return performance.now();
			}

			if (signal.aborted || /ended with \d/.test(text)) {
				throw new Error(`The screen never passed ${passes}:\n${text.trimEnd()}`);
			}

			if (outputs === this.#outputs) {
				await once(this, 'output', {signal}).catch(() => {});
			}
		}
	}

	/** Waits for its processes too, so that they cannot slow what is measured next. */
	async close() {
		const pids = this.shell ? this.processes() : [];
		this.#tmux.stdin.end();
		for (const deadline = Date.now() + patience; pids.some(pid => isAlive(pid)) && Date.now() < deadline;) {
			await sleep(20);
		}

		fs.rmSync(this.#folder, {recursive: true, force: true});
	}

	#ask(command) {
		this.#tmux.stdin.write(`${command}\n`);
		return new Promise(resolve => {
			this.#answers.push(resolve);
		});
	}

	#read(line) {
		if (this.#block && line.replace(/^%(?:end|error) /, '') === this.#block.id) {
			// The last field is 1 for a command that came through stdin.
			if (this.#block.id.endsWith(' 1')) {
				this.#answers.shift()(this.#block.lines.join('\n'));
			}

			this.#block = undefined;
		} else if (this.#block) {
			this.#block.lines.push(line);
		} else if (line.startsWith('%begin ')) {
			this.#block = {id: line.slice('%begin '.length), lines: []};
		} else if (line.startsWith('%output ')) {
			this.#outputs++;
			this.dispatchEvent(new Event('output'));
		}
	}
}
