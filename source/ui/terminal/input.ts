// The terminal's input, read a byte at a time so that pausing takes nothing that was typed for the next program.
import {spawnSync} from 'node:child_process';
import {EventEmitter} from 'node:events';
import {StringDecoder} from 'node:string_decoder';
import {setImmediate as nextTurn} from 'node:timers/promises';
import tty from 'node:tty';
import {system} from '../../platform/current.js';

const buffers = {key: Buffer.alloc(1), paste: Buffer.alloc(4096)};
const longPauseMilliseconds = 400;

// eslint-disable-next-line unicorn/prefer-event-target -- Ink takes it for its stdin.
export class Input extends EventEmitter {
	private readonly text = new StringDecoder('utf8');
	private stream: tty.ReadStream | undefined;
	private isPaused = true;
	private buffered = '';
	/** How many bytes have come without a break. Many mean a paste, which is read in large chunks. */
	private burstLength = 0;
	/** Before raw mode the kernel turns Enter into a line feed, which at any other time is Ctrl+J. */
	private isFromBeforeRawMode = false;
	private longPause: NodeJS.Timeout | undefined;
	private hasSignals = false;

	/** A program that borrowed the terminal may have made it blocking, so it is opened anew each time. */
	async open(): Promise<void> {
		const onread = {
			buffer: () => this.burstLength > buffers.paste.length ? buffers.paste : buffers.key,
			callback: (length: number, buffer: Buffer) => this.receive(buffer.subarray(0, length)),
		};
		const lost = () => this.emit('lost');
		this.stream = new tty.ReadStream(0, {onread} as never).on('error', lost).on('end', lost).setRawMode(true).resume();
		this.isFromBeforeRawMode = true;
		await this.resetWhenDrained();
		if (this.isPaused) {
			this.stream?.pause();
		}
	}

	close(): void {
		clearTimeout(this.longPause);
		this.hasSignals = false;
		if (this.stream?.destroyed === false) {
			this.stream.setRawMode(false).destroy();
		}

		this.stream = undefined;
	}

	/** Stops reading. Ctrl+C would then go unseen, so after a while the terminal is told to send it as a signal. */
	pause(): void {
		this.isPaused = true;
		this.stream?.pause();
		this.longPause = this.stream && setTimeout(() => this.setSignals(true), longPauseMilliseconds);
	}

	resume(): void {
		clearTimeout(this.longPause);
		this.setSignals(false);
		this.isPaused = false;
		this.stream?.resume();
		this.deliver();
	}

	private receive(bytes: Buffer): boolean {
		const text = this.text.write(bytes);
		this.buffered += this.isFromBeforeRawMode ? text.replaceAll('\n', '\r') : text;
		this.burstLength += bytes.length;
		this.deliver();
		return !this.isPaused && this.stream !== undefined;
	}

	private deliver(): void {
		if (!this.isPaused) {
			const {buffered: held} = this;
			this.buffered = '';
			this.emit('data', held);
			void this.resetWhenDrained();
		}
	}

	/** Ends the burst if no more input is waiting. Node polls the terminal once between two turns of the event loop. */
	private async resetWhenDrained(): Promise<void> {
		const {burstLength: burst} = this;
		await nextTurn();
		await nextTurn();
		if (this.burstLength === burst && this.stream?.isPaused() === false) {
			this.burstLength = 0;
			this.isFromBeforeRawMode = false;
		}
	}

	private setSignals(isOn: boolean): void {
		if (isOn !== this.hasSignals && system.isUnix) {
			this.hasSignals = isOn;
			spawnSync('/bin/sh', ['-c', `stty ${isOn ? 'isig susp undef' : '-isig'} </dev/tty`], {stdio: 'ignore'});
		}
	}
}
