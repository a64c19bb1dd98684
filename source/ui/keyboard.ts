// Reads the terminal a byte at a time and stops while a key is being answered. So whatever is typed
// ahead waits in the kernel, and what follows the Enter that resumes a session reaches Claude Code.
import {StringDecoder} from 'node:string_decoder';
import tty from 'node:tty';
import {KeyDecoder, type Key} from './input.js';

/** A promise holds the next key back until it settles. */
export type KeyHandler = (key: Key) => Promise<void> | undefined;

const escapeMilliseconds = 25;
const buffers = {key: Buffer.alloc(1), paste: Buffer.alloc(4096)};

export class Keyboard {
	private readonly decoder = new KeyDecoder();
	private readonly text = new StringDecoder('utf8');
	private readonly queue: Key[] = [];
	private readonly stream: tty.ReadStream;
	private handler: KeyHandler | undefined;
	private escapeTimer: NodeJS.Timeout | undefined;
	private pastedBytes = 0;
	private isBusy = false;

	constructor(onLost: () => void) {
		const onread = {
			// Only a long paste is read in bulk.
			buffer: () => this.pastedBytes > buffers.paste.length ? buffers.paste : buffers.key,
			callback: (length: number, buffer: Buffer) => this.receive(buffer.subarray(0, length)),
		};
		this.stream = new tty.ReadStream(0, {onread} as never).pause().on('error', onLost).on('end', onLost);
	}

	setRaw(isRaw: boolean): void {
		if (!this.stream.destroyed) {
			this.stream.setRawMode(isRaw);
		}
	}

	/** Without a handler, nothing is read. */
	listen(handler: KeyHandler | undefined): void {
		this.handler = handler;
		this.drain();
	}

	close(): void {
		clearTimeout(this.escapeTimer);
		this.handler = undefined;
		this.stream.destroy();
	}

	private receive(bytes: Buffer): boolean {
		clearTimeout(this.escapeTimer);
		this.queue.push(...this.decoder.push(this.text.write(bytes)));
		this.pastedBytes = this.decoder.isPasting ? this.pastedBytes + bytes.length : 0;
		this.drain();
		return this.isReading();
	}

	private isReading(): boolean {
		return this.handler !== undefined && !this.isBusy;
	}

	private drain(): void {
		while (this.isReading() && this.queue.length > 0) {
			const answer = this.handler!(this.queue.shift()!);
			if (answer) {
				void this.holdUntil(answer);
			}
		}

		if (!this.isReading()) {
			this.stream.pause();
			return;
		}

		this.stream.resume();
		if (this.decoder.isWaiting) {
			this.awaitRest();
		}
	}

	private awaitRest(): void {
		clearTimeout(this.escapeTimer);
		// After a long frame the timer is due before the rest has been read, so reading gets one more turn.
		const timer = setTimeout(() => setImmediate(() => {
			if (this.escapeTimer === timer && this.decoder.isWaiting && this.isReading()) {
				this.queue.push(...this.decoder.flush());
				this.drain();
			}
		}), escapeMilliseconds);
		this.escapeTimer = timer;
	}

	private async holdUntil(answer: Promise<void>): Promise<void> {
		this.isBusy = true;
		await answer;
		this.isBusy = false;
		this.drain();
	}
}
