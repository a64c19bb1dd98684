// The one owner of the terminal. It restores it on every way out: quit, error, signal or hand-over.
import {constants} from 'node:os';
import process from 'node:process';
import {setTimeout as sleep} from 'node:timers/promises';
import {UserError} from '../../basics/errors.js';
import {system} from '../../platform/current.js';
import {Input} from './input.js';

export type Size = {width: number; height: number};

export type Point = {row: number; column: number};

// The alternate screen, bracketed paste and the mouse; and no wrapping, so that a character
// whose width the terminal disputes can spoil only the end of its own row.
const enterSequence = '\u001B[?1049h\u001B[?7l\u001B[?2004h\u001B[?1000h\u001B[?1006h';
const leaveSequence = '\u001B[?1006l\u001B[?1000l\u001B[?2004l\u001B[?7h\u001B[0m\u001B[?1049l\u001B[?25h';

// A terminal that keeps no stack of titles, such as Terminal.app, goes back to its default when given an empty one.
const saveTitle = '\u001B[22;0t';
const restoreTitle = '\u001B]2;\u0007\u001B[23;0t';

// Cmd+K in a Mac's terminals clears the screen without telling the program, so the first frame after a pause is painted whole.
const pauseMilliseconds = 5000;

const endingSignals = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const;

/** Holds the terminal for as long as the work takes. */
export async function withTerminal<Result>(work: (terminal: Terminal) => Promise<Result>): Promise<Result> {
	const terminal = new Terminal();
	const listeners = new Map<string, () => void>([['exit', terminal.release]]);
	for (const signal of endingSignals) {
		listeners.set(signal, () => terminal.handleSignal(signal));
	}

	for (const [event, listener] of listeners) {
		process.on(event, listener);
	}

	try {
		await terminal.take();
		return await work(terminal);
	} finally {
		terminal.release();
		for (const [event, listener] of listeners) {
			process.off(event, listener);
		}
	}
}

export class Terminal {
	readonly input = new Input().on('lost', () => this.handleSignal('SIGHUP'));
	private frame = '';
	private cursor: Point | undefined;
	private painted: string[] = [];
	private paintedAt = 0;
	private title: string | undefined;
	private isActive = false;
	private isPaintScheduled = false;

	/** Writes only the rows that differ, in place. Nothing is ever cleared, so nothing flickers and scrollback is safe. */
	paint(frame = this.frame): void {
		this.frame = frame;
		if (!this.isActive) {
			return;
		}

		const painted = performance.now() - this.paintedAt > pauseMilliseconds ? [] : this.painted;
		this.paintedAt = performance.now();
		const lines = frame.split('\n');
		const rows = Array.from({length: terminalSize().height}, (_, row) => lines[row] ?? '');
		const changes = rows.map((text, row) => text === painted[row] ? '' : `\u001B[${row + 1};1H${text}\u001B[0m\u001B[K`).join('');
		const place = this.cursor ? `\u001B[${this.cursor.row + 1};${this.cursor.column + 1}H\u001B[?25h` : '';
		this.painted = rows;
		process.stdout.write(`\u001B[?2026h\u001B[?25l${changes}${place}\u001B[?2026l`);
	}

	/** Ink may draw several times before its layout settles, and only the last is painted. */
	paintSoon(frame = this.frame): void {
		this.frame = frame;
		if (!this.isPaintScheduled) {
			this.isPaintScheduled = true;
			queueMicrotask(() => {
				this.isPaintScheduled = false;
				this.paint();
			});
		}
	}

	repaint(): void {
		this.painted = [];
		this.paintSoon();
	}

	/** The terminal's own cursor stands where text would go, so that an input method opens in the right place. */
	placeCursor(cursor: Point | undefined): void {
		this.cursor = cursor;
		this.paintSoon();
	}

	/** Copies text to the clipboard. Returns a sentence that says where it went, in which it is called `what`. */
	async copy(text: string, what: string): Promise<string> {
		const {copy} = await import('./clipboard.js');
		return copy(text, what);
	}

	/** Sets the title of the window or tab. The title that it had is put back whenever the terminal is released. */
	setTitle(title: string): void {
		if (this.isActive && title !== this.title) {
			process.stdout.write(`${this.title === undefined ? saveTitle : ''}\u001B]2;${title}\u0007`);
			this.title = title;
		}
	}

	/** Rings, and raises a desktop notification for each message. While another program has the terminal, that would land in the middle of its output. */
	async notify(messages: string[]): Promise<void> {
		const {notify} = await import('./notification.js');
		if (this.isActive) {
			notify(messages);
		}
	}

	/** Gives the terminal to another program for a while. */
	async lend<Result>(work: () => Promise<Result>): Promise<Result> {
		const {title} = this;
		this.release();
		try {
			return await work();
		} finally {
			await this.take();
			this.repaint();
			if (title !== undefined) {
				this.setTitle(title);
			}

			// A resize meanwhile was signalled to whoever had the terminal, and only this makes Node measure it again.
			if (system.isUnix) {
				process.kill(process.pid, 'SIGWINCH');
			}
		}
	}

	async suspend(): Promise<void> {
		if (!system.isUnix) {
			throw new UserError('Windows cannot suspend a program.', '');
		}

		await this.lend(async () => {
			// Stop the whole process group, as the terminal would, since we may be running under `npm start`.
			process.kill(0, 'SIGTSTP');
			// `kill %1` sends SIGTERM and wakes us in the background. Taking the terminal there would stop us again, so SIGTERM gets time to be handled.
			await sleep(30);
		});
	}

	async take(): Promise<void> {
		const opened = this.input.open();
		this.isActive = true;
		process.stdout.write(enterSequence);
		await opened;
	}

	readonly release = (): void => {
		if (this.isActive) {
			this.isActive = false;
			process.stdout.write(leaveSequence + (this.title === undefined ? '' : restoreTitle));
			this.title = undefined;
			this.input.close();
		}
	};

	/** Exits on a signal. While another program has the terminal, Ctrl+C and Ctrl+\ are meant for that program, and are ignored. */
	handleSignal(signal: typeof endingSignals[number]): void {
		if (this.isActive || signal === 'SIGHUP' || signal === 'SIGTERM') {
			process.exit(128 + constants.signals[signal]);
		}
	}
}

/** A pty that was never given a size reports 0 by 0. */
export function terminalSize(): Size {
	return {width: process.stdout.columns || 80, height: process.stdout.rows || 24};
}

export function isTooSmall({width, height}: Size): boolean {
	return width < 30 || height < 8;
}
