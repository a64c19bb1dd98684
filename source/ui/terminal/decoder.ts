// Bytes from the terminal into keys. Ink's useInput runs keys together, and readline knows nothing of the mouse.

/** `name` is as in a binding: `a`, `enter`, `ctrl+o`, `shift+up`. `text` is there for what can be typed. */
export type Key = {name: string; text?: string; row?: number; column?: number; isDoubleClick?: boolean};

/** A paste is cut here, which is far beyond what any field takes. */
const maxPasteLength = 64 * 1024;

const pasteStart = '\u001B[200~';
const pasteEnd = '\u001B[201~';

const controls: Record<string, string> = {
	'\r': 'enter', '\t': 'tab', '\u007F': 'backspace', '\b': 'backspace', '\u001B': 'esc', '\0': 'ctrl+space', ' ': 'space',
	'\u001C': 'ctrl+\\', '\u001D': 'ctrl+]', '\u001E': 'ctrl+^', '\u001F': 'ctrl+_',
};

// The keys of escape sequences, by their final letter (`ESC [ A`) or by the number before a tilde (`ESC [ 5 ~`).
const sequences: Record<string, string> = {
	A: 'up', B: 'down', C: 'right', D: 'left', H: 'home', F: 'end', M: 'enter', P: 'f1', Q: 'f2', R: 'f3', S: 'f4', Z: 'shift+tab',
	1: 'home', 3: 'delete', 4: 'end', 5: 'pageup', 6: 'pagedown', 7: 'home', 8: 'end', 11: 'f1', 12: 'f2', 13: 'f3', 14: 'f4',
	15: 'f5', 17: 'f6', 18: 'f7', 19: 'f8', 20: 'f9', 21: 'f10', 23: 'f11', 24: 'f12',
};

const modifiers: Record<string, string> = {2: 'shift+', 3: 'alt+', 5: 'ctrl+', 9: 'alt+'};
const mouseButtons: Record<string, string> = {0: 'click', 2: 'rightclick', 64: 'wheelup', 65: 'wheeldown'};

/* eslint-disable no-control-regex */
// In order: a mouse report in the old encoding, a function key of the Linux console, Option with an arrow in iTerm2, and the rest.
const wholeSequence = /^\u001B(?:\[M...|\[\[.|\u001B[[O][A-D]|(?!\[[M[])[[O][ -?]*[^ -?])/s;
const sequenceStart = /^\u001B(?:\[M.{0,2}|\[\[|\u001B[[O]?|[[O][ -?]*)?$/s;
/* eslint-enable no-control-regex */

/** Whether a terminal can send the key of this name. Ctrl with h, i or m arrives as backspace, tab or enter. */
export function isKeyName(name: string): boolean {
	const isPlain = (key: string) => /^(?:\S|ctrl\+[a-gj-ln-z])$/u.test(key) || Object.values(controls).includes(key);
	return isPlain(name.replace(/^alt\+/, ''))
		|| Object.values(sequences).includes(name.replace(/^(?:shift|alt|ctrl)\+(?!enter)/, ''))
		|| [...Object.values(mouseButtons), 'shift+tab'].includes(name);
}

export class KeyDecoder {
	private pending = '';
	private pasted: string | undefined;

	get isPasting(): boolean {
		return this.pasted !== undefined;
	}

	/** An escape is held back in case a sequence follows, and a paste until it ends. Call `flush` if nothing more comes. */
	get isWaiting(): boolean {
		return this.pending !== '' || this.isPasting;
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
		const {pasted} = this;
		const rest = this.take(this.pending.length);
		this.pasted = undefined;
		if (pasted !== undefined) {
			// The paste's end mark never came. If the user has pressed Ctrl+C since, that is in the text, and still quits.
			return [rest.includes('\u0003') ? characterKey('\u0003') : {name: 'paste', text: pasted + rest}];
		}

		return rest.replaceAll('\u001B', '') === '' ? [...rest].map(escape => characterKey(escape)) : [];
	}

	private next(): Key | undefined {
		if (this.pasted !== undefined) {
			return this.nextPaste(this.pasted);
		}

		const [first, second] = this.pending;
		if (first === undefined || sequenceStart.test(this.pending)) {
			return undefined;
		}

		const sequence = wholeSequence.exec(this.pending)?.[0];
		if (sequence !== undefined) {
			return this.sequenceKey(this.take(sequence.length));
		}

		return first !== '\u001B' || second === '\u001B'
			? characterKey(this.take(first.length))
			: {name: `alt+${characterKey(this.take(1 + second!.length).slice(1)).name}`};
	}

	private sequenceKey(sequence: string): Key {
		const final = sequence.at(-1)!;
		const [code = '', second = '', third] = sequence.slice(2, -1).split(';');
		if (sequence === pasteStart) {
			this.pasted = '';
			return {name: ''};
		}

		if (sequence.startsWith('[M', 1)) {
			const [button, column, row] = [3, 4, 5].map(index => sequence.charCodeAt(index) - 32);
			return {name: mouseButtons[button!] ?? '', column: column! - 1, row: row! - 1};
		}

		if (sequence.startsWith('[[', 1)) {
			return {name: `f${final.charCodeAt(0) - 64}`};
		}

		if (sequence[1] === '\u001B') {
			return {name: `alt+${sequences[final]}`};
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
		const text = pasted.length < maxPasteLength ? pasted + taken : pasted;
		if (end === -1) {
			this.pasted = text;
			return undefined;
		}

		this.take(pasteEnd.length);
		this.pasted = undefined;
		return {name: 'paste', text: text.slice(0, maxPasteLength)};
	}

	private take(length: number): string {
		const taken = this.pending.slice(0, length);
		this.pending = this.pending.slice(length);
		return taken;
	}
}

function characterKey(character: string): Key {
	const code = character.charCodeAt(0);
	const name = controls[character] ?? (code < 0x20 ? `ctrl+${String.fromCodePoint(code + 0x60)}` : character);
	return code < 0x20 || code === 0x7F ? {name} : {name, text: character};
}
