// Hands keys to the picker one at a time, and pauses the input while one is being answered. So whatever is typed
// ahead waits in the kernel, and what follows the Enter that resumes a session reaches Claude Code.
import {KeyDecoder, type Key} from './decoder.js';

type Input = Pick<NodeJS.EventEmitter, 'on' | 'off'> & {pause: () => unknown; resume: () => unknown};

// How long to wait for the rest of an escape sequence, and for more of a paste whose end may have been lost.
const milliseconds = {escape: 25, paste: 1000, doubleClick: 400};

/** A promise from `press` holds the next key back until it settles. Returns a function that stops reading. */
export function readKeys(input: Input, press: (key: Key) => Promise<void> | undefined): () => void {
	const decoder = new KeyDecoder();
	const queue: Key[] = [];
	let timer: NodeJS.Timeout | undefined;
	let lastClick: {cell: string; at: number} | undefined;
	let state: 'reading' | 'answering' | 'stopped' = 'reading';

	function receive(text: string): void {
		// Pressing Ctrl+C again and again must not keep an endless paste open.
		if (text !== '\u0003') {
			stopWaiting();
		}

		queue.push(...decoder.push(text).map(key => markDoubleClick(key)));
		drain();
	}

	function markDoubleClick(key: Key): Key {
		const at = performance.now();
		const cell = `${key.row} ${key.column}`;
		const isDoubleClick = key.name === 'click' && lastClick?.cell === cell && at - lastClick.at < milliseconds.doubleClick;
		lastClick = key.name === 'click' && !isDoubleClick ? {cell, at} : undefined;
		return isDoubleClick ? {...key, isDoubleClick} : key;
	}

	function drain(): void {
		while (state === 'reading' && queue.length > 0) {
			const answer = press(queue.shift()!);
			if (answer) {
				void holdUntil(answer);
			}
		}

		if (state === 'reading' && decoder.isWaiting && !timer) {
			// After a slow frame the timer fires before the rest of a sequence has been read, and `ESC [ A` would be taken for Esc.
			// The setImmediate lets Node read once more first.
			const flushUnlessCancelled = () => timer === started && flushDecoder();
			const delay = decoder.isPasting ? milliseconds.paste : milliseconds.escape;
			const started = setTimeout(() => setImmediate(flushUnlessCancelled), delay);
			timer = started;
		}
	}

	function flushDecoder(): void {
		stopWaiting();
		queue.push(...decoder.flush());
		drain();
	}

	function stopWaiting(): void {
		clearTimeout(timer);
		timer = undefined;
	}

	async function holdUntil(answer: Promise<void>): Promise<void> {
		state = 'answering';
		input.pause();
		await answer;
		if (state === 'answering') {
			state = 'reading';
			input.resume();
			drain();
		}
	}

	input.on('data', receive);
	input.resume();
	return () => {
		state = 'stopped';
		stopWaiting();
		input.off('data', receive);
	};
}
