import fc from 'fast-check';
import {expect, test} from 'vitest';
import {withFile} from '../../source/basics/files.js';
import {lineStart, readLines} from '../../source/jsonl/lines.js';
import {createHome} from '../helpers/home.js';

// Lengths lie on both sides of each size that the reader's window takes.
const length = fc.oneof(fc.nat(40), fc.constantFrom(65_535, 65_536, 65_537, 131_071, 131_072, 300_000));

test('lines of any length come back with their offsets, and one over the limit without its bytes', () => {
	const home = createHome();
	fc.assert(fc.property(fc.array(length, {maxLength: 8}), fc.nat(30), fc.constantFrom(20, 65_536, 1e6), (lengths, tail, limit) => {
		const texts = lengths.map((count, index) => String(index).repeat(count));
		const file = home.write('lines', [...texts, 'z'.repeat(tail)].join('\n'));
		let start = 0;
		const expected = [...texts, ...tail > 0 ? ['z'.repeat(tail)] : []].map((text, index) => {
			const isComplete = index < texts.length;
			const line = {start, end: start + text.length + Number(isComplete), text: text.length > limit ? undefined : text, isComplete};
			start = line.end;
			return line;
		});
		withFile(file, (descriptor, size) => {
			expect(Array.from(readLines(descriptor, 0, size, limit), ({bytes, ...line}) => ({...line, text: bytes?.toString()}))).toEqual(expected);
			expect(expected.map(({end}) => lineStart(descriptor, end - 1))).toEqual(expected.map(({start}) => start));
		});
	}));
});

test('a file that is cut short while it is read ends the lines', () => {
	const file = createHome().write('lines', 'one\ntwo');
	expect(withFile(file, descriptor => Array.from(readLines(descriptor, 0, 1e6), ({bytes}) => bytes.toString()))).toEqual(['one', 'two']);
});
