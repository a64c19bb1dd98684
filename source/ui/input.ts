// Bytes from the terminal into keys. Ink's useInput runs keys together, and readline knows nothing of the mouse.

/** `name` is as in the key table: `a`, `enter`, `ctrl+o`, `shift+up`. `text` is there for what can be typed. */
export type Key = {name: string; text?: string; row?: number; column?: number};

/** A paste is cut here, which is far beyond what any field takes. */
const longestPaste = 64 * 1024;

const pasteStart = '\u001B[200~';
const pasteEnd = '\u001B[201~';

const controls: Record<string, string> = {
	'\r': 'enter', '\n': 'enter', '\t': 'tab', '\u007F': 'backspace', '\b': 'backspace', '\u001B': 'esc', '\0': 'ctrl+space', ' ': 'space',
};

// By final letter, or by the number before a tilde.
const sequences: Record<string, string> = {
	A: 'up', B: 'down', C: 'right', D: 'left', H: 'home', F: 'end', M: 'enter', P: 'f1', Q: 'f2', R: 'f3', S: 'f4', Z: 'shift+tab',
	1: 'home', 3: 'delete', 4: 'end', 5: 'pageup', 6: 'pagedown', 7: 'home', 8: 'end', 11: 'f1', 12: 'f2', 13: 'f3', 14: 'f4',
};

const modifiers: Record<string, string> = {2: 'shift+', 3: 'alt+', 5: 'ctrl+'};
const mouseButtons: Record<string, string> = {0: 'click', 64: 'wheelup', 65: 'wheeldown'};

export class KeyDecoder {
	private pending = '';
	private pasted: string | undefined;

	get isPasting(): boolean {
		return this.pasted !== undefined;
	}

	/** An escape is held back in case a sequence follows. Call `flush` if none does. */
	get isWaiting(): boolean {
		return this.pending !== '' && !this.isPasting;
	}

	push(text: string): Key[] {
		this.pending += text;
		const keys: Key[] = [];
		for (let key = this.next(); key; key = this.next()) {
			keys.push(key);
		}

		return keys.filter(({name}) => name !== '');
	}

	flush(): Key[] {
		const isEscape = this.pending === '\u001B';
		this.pending = '';
		return isEscape ? [{name: 'esc'}] : [];
	}

	private next(): Key | undefined {
		if (this.pasted !== undefined) {
			return this.nextPaste(this.pasted);
		}

		const [first, second] = this.pending;
		if (first === undefined || (first === '\u001B' && second === undefined)) {
			return undefined;
		}

		if (first !== '\u001B' || second === '\u001B') {
			return keyOf(this.take(first.length));
		}

		if (second !== '[' && second !== 'O') {
			return {name: `alt+${keyOf(this.take(1 + second!.length).slice(1)).name}`};
		}

		const length = /^.[[O][ -?]*./s.exec(this.pending)?.[0].length;
		return length === undefined || /[ -?]/.test(this.pending[length - 1]!) ? undefined : this.sequenceKey(this.take(length));
	}

	private sequenceKey(sequence: string): Key {
		const final = sequence.at(-1)!;
		const [code = '', second = '', third] = sequence.slice(2, -1).split(';');
		if (sequence === pasteStart) {
			this.pasted = '';
			return {name: ''};
		}

		if (code.startsWith('<')) {
			return {name: final === 'M' ? mouseButtons[code.slice(1)] ?? '' : '', column: Number(second) - 1, row: Number(third) - 1};
		}

		const name = sequences[final === '~' ? code : final];
		return {name: name === undefined ? '' : `${modifiers[second] ?? ''}${name}`};
	}

	private nextPaste(pasted: string): Key | undefined {
		const end = this.pending.indexOf(pasteEnd);
		// The end mark may come in two reads.
		const taken = this.take(end === -1 ? Math.max(0, this.pending.length - pasteEnd.length) : end);
		const text = pasted.length < longestPaste ? pasted + taken : pasted;
		if (end === -1) {
			this.pasted = text;
			return undefined;
		}

		this.take(pasteEnd.length);
		this.pasted = undefined;
		return {name: 'paste', text: text.slice(0, longestPaste)};
	}

	private take(length: number): string {
		const taken = this.pending.slice(0, length);
		this.pending = this.pending.slice(length);
		return taken;
	}
}

function keyOf(character: string): Key {
	const code = character.charCodeAt(0);
	const name = controls[character] ?? (code < 0x20 ? `ctrl+${String.fromCodePoint(code + 0x60)}` : character);
	return code < 0x20 || code === 0x7F ? {name} : {name, text: character};
}
