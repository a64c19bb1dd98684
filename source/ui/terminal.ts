// The one owner of the terminal. It restores it on every way out: quit, error, signal or hand-over.
import {constants} from 'node:os';
import process from 'node:process';
import {Keyboard, type KeyHandler} from './keyboard.js';

export type Size = {columns: number; rows: number};

export type Point = {row: number; column: number};

// The alternate screen, bracketed paste and the mouse; and no wrapping, so that a character
// whose width the terminal disputes can spoil only the end of its own row.
const enter = '\u001B[?1049h\u001B[?7l\u001B[?2004h\u001B[?1000h\u001B[?1006h';
const leave = '\u001B[?1006l\u001B[?1000l\u001B[?2004l\u001B[?7h\u001B[0m\u001B[?1049l\u001B[?25h';

const endingSignals = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const;

export class Terminal {
	private readonly keyboard = new Keyboard(() => process.exit(128 + constants.signals.SIGHUP));
	private painted: string[] = [];
	private last: {frame: string; cursor?: Point} = {frame: ''};
	private handler: KeyHandler | undefined;
	private isOurs = false;

	constructor(private readonly onResize: () => void) {
		process.on('exit', this.release);
		process.stdout.on('resize', this.resized);
		for (const signal of endingSignals) {
			process.on(signal, this.signalled);
		}

		this.take();
	}

	listen(handler: KeyHandler | undefined): void {
		this.handler = handler;
		this.keyboard.listen(this.isOurs ? handler : undefined);
	}

	/** Writes only the rows that differ, in place. Nothing is ever cleared, so nothing flickers and scrollback is safe. */
	paint(frame: string, cursor: Point | undefined): void {
		this.last = {frame, cursor};
		if (!this.isOurs) {
			return;
		}

		const lines = frame.split('\n');
		const rows = Array.from({length: terminalSize().rows}, (_, row) => lines[row] ?? '');
		const changes = rows.map((text, row) => text === this.painted[row] ? '' : `\u001B[${row + 1};1H${text}\u001B[0m\u001B[K`).join('');
		const place = cursor ? `\u001B[${cursor.row + 1};${cursor.column + 1}H\u001B[?25h` : '';
		this.painted = rows;
		process.stdout.write(`\u001B[?2026h\u001B[?25l${changes}${place}\u001B[?2026l`);
	}

	repaint(): void {
		this.painted = [];
		this.paint(this.last.frame, this.last.cursor);
	}

	/** OSC 52, which reaches the user's own clipboard through ssh and tmux. */
	copy(text: string): void {
		process.stdout.write(`\u001B]52;c;${Buffer.from(text).toString('base64')}\u0007`);
	}

	/** Gives the terminal to an editor or the shell for a while. */
	async lend(work: () => unknown): Promise<void> {
		this.release();
		try {
			await work();
		} finally {
			this.take();
			this.onResize();
			this.repaint();
		}
	}

	close(): void {
		this.release();
		this.keyboard.close();
		process.off('exit', this.release);
		process.stdout.off('resize', this.resized);
		for (const signal of endingSignals) {
			process.off(signal, this.signalled);
		}
	}

	private take(): void {
		this.isOurs = true;
		this.keyboard.setRaw(true);
		this.keyboard.listen(this.handler);
		process.stdout.write(enter);
	}

	private readonly release = () => {
		if (this.isOurs) {
			this.isOurs = false;
			this.keyboard.listen(undefined);
			process.stdout.write(leave);
			this.keyboard.setRaw(false);
		}
	};

	private readonly resized = () => {
		this.painted = [];
		this.onResize();
	};

	// While the terminal is lent, Ctrl-C and Ctrl-\ are the borrower's.
	private readonly signalled = (signal: typeof endingSignals[number]) => {
		if (this.isOurs || signal === 'SIGHUP' || signal === 'SIGTERM') {
			process.exit(128 + constants.signals[signal]);
		}
	};
}

/** A pty that was never given a size reports 0 by 0. */
export function terminalSize(): Size {
	return {columns: process.stdout.columns || 80, rows: process.stdout.rows || 24};
}
