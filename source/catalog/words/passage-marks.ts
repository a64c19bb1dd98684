// A mark is one printable character that holds all that ranking needs to know of a passage: who wrote it, and roughly how long it is.
import {voices, type Voice} from '../../transcript/searchable.js';

const firstMark = 0x30;
const sizes = 16;

export function encodeMark(voice: Voice, length: number): number {
	return firstMark + (voices.indexOf(voice) * sizes) + Math.min(sizes - 1, Math.round(Math.log2(length + 1)));
}

/** Works out a value for every possible mark, so that ranking needs only a lookup for each passage. */
export function tableByMark(getValue: (voice: Voice, length: number) => number): Float64Array {
	const table = new Float64Array(firstMark + (voices.length * sizes));
	table.set(voices.flatMap(voice => Array.from({length: sizes}, (_, size) => getValue(voice, 2 ** size))), firstMark);
	return table;
}
