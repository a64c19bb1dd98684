import fc from 'fast-check';
import {expect, test} from 'vitest';
import {edits, createField, insert, visiblePart} from '../../source/ui/field.js';
import {KeyDecoder} from '../../source/ui/terminal/decoder.js';

const cases = [
	['a', ['a']],
	['ab\r', ['a', 'b', 'enter']],
	['\u007F\u007F\u001B[3~', ['backspace', 'backspace', 'delete']],
	['\u000E\u000Ea\u0003', ['ctrl+n', 'ctrl+n', 'a', 'ctrl+c']],
	['\u001B[B\u001BOB\u001B[1;2A\u001B[1;5D', ['down', 'down', 'shift+up', 'ctrl+left']],
	['\u001BOP\u001B[12~\u001B[Z', ['f1', 'f2', 'shift+tab']],
	['\u001Bb\u001B\u007F', ['alt+b', 'alt+backspace']],
	['\u001B\u001B[D\u001B\u001BOC\u001B[1;9D', ['alt+left', 'alt+right', 'alt+left']],
	['\u001B\u001B[3~', ['esc', 'delete']],
	['\u001B[[A\u001B[[D', ['f1', 'f4']],
	['\n\u001F\u001BOM', ['ctrl+j', 'ctrl+_', 'enter']],
	['\u001B[Ma!!\u001B[M`\uFFFD!\u001B[M $%\u001B[M#$%', ['wheeldown', 'wheelup', 'click']],
	['数😀', ['数', '😀']],
	['\u001B[<65;10;5M\u001B[<0;3;4M\u001B[<0;3;4m', ['wheeldown', 'click']],
	['\u001B[I\u001B[?1;2cx', ['x']],
	['\u001B[200~two\rlines\u0003\u001B[201~\r', ['paste', 'enter']],
];

test.each(cases)('%j is %j', (bytes, names) => {
	expect(new KeyDecoder().push(bytes).map(({name}) => name)).toEqual(names);
});

test('keys are the same however the input is split', () => {
	fc.assert(fc.property(fc.array(fc.constantFrom(...cases.map(([bytes]) => bytes))), fc.integer({min: 1, max: 7}), (pieces, size) => {
		const characters = [...pieces.join('')];
		const decoder = new KeyDecoder();
		const keys = Array.from({length: Math.ceil(characters.length / size)}, (_, index) => decoder.push(characters.slice(index * size, (index + 1) * size).join('')));
		expect(keys.flat()).toEqual(new KeyDecoder().push(pieces.join('')));
	}));
});

test('an escape by itself waits, and is Esc when nothing follows', () => {
	const decoder = new KeyDecoder();
	expect(decoder.push('\u001B')).toEqual([]);
	expect(decoder.flush()).toEqual([{name: 'esc'}]);
});

test.each([['abc', {name: 'paste', text: 'abc'}], ['abc\u0003', {name: 'ctrl+c'}]])('a paste of %j that never ends is given up', (text, key) => {
	const decoder = new KeyDecoder();
	decoder.push(`\u001B[200~${text}`);
	expect([...decoder.flush(), ...decoder.push('\r')]).toEqual([key, {name: 'enter'}]);
});

test('a click says where it was', () => {
	expect(new KeyDecoder().push('\u001B[<0;3;7M\u001B[M #\'')).toEqual([{name: 'click', column: 2, row: 6}, {name: 'click', column: 2, row: 6}]);
});

test('pasted text is one line of printable text', () => {
	expect(insert(createField('a'), 'b\r\nc\u001B[31md\u0007')).toEqual({text: 'ab cd', cursor: 5});
});

test.each([
	['deleteLeft', 'one 👩‍👩‍👧', 'one '],
	['deleteWord', 'one two  ', 'one '],
	['deleteToStart', 'one two', ''],
	['deleteRight', 'one', 'one'],
])('%s turns %j into %j', (edit, before, after) => {
	expect(edits[edit](createField(before)).text).toBe(after);
});

test('a long query scrolls to keep the cursor in view', () => {
	expect(visiblePart(createField('一二三四五六'), 7)).toEqual({text: '四五六', column: 6});
});
