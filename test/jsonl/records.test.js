import fc from 'fast-check';
import {expect, test} from 'vitest';
import {withFile} from '../../source/basics/files.js';
import {readRecords} from '../../source/jsonl/records.js';
import {createHome} from '../helpers/home.js';

const isRecord = value => 'id' in value;
const read = (file, from = 0, to) => withFile(file, (descriptor, size) => [...readRecords(descriptor, from, to ?? size, {isRecord})]);
const valuesIn = lines => lines.flatMap(({records}) => records.map(({value}) => value));

test.for([
	['a cut-off line between good ones', '{"id":1}\n{"id":2,"te\n{"id":3}\n', [1, 3], 1],
	['two records on a line', '{"id":1}{"id":2}\n', [1, 2], 0],
	['two records with a torn one between', '{"id":1}{"id":3,"a{"id":2}\n', [1, 2], 1],
	['half a record, then a whole one', '{"id":1,"text":"a } \\" {{"id":2,"text":"}\\\\"}\n', [2], 1],
	['an object nested in a torn record', '{"id":1,"usage":{"tokens":3}\n', [], 1],
	['runs of NUL', '{"id":1}\0\0\0{"id":2}\0\0\n\0\0{"id":3}\n', [1, 2, 3], 2],
	['a whole record between two tears that NUL padded', '{"id":1,"a\0\0{"id":2}\0\0{"id":3,"b\n', [2], 1],
	['a raw U+2028', '{"id":1,"text":"a\u2028b"}\n', [1], 0],
	['a BOM, CRLF and blank lines', '\uFEFF{"id":1}\r\n\r\n\n  \n{"id":2}\r\n', [1, 2], 0],
	['no final newline', '{"id":1}\n{"id":2}', [1, 2], 0],
	['values that are not objects', 'null\n[1]\n7\n{"id":1}\n', [1], 3],
])('%s', ([, content, expected, faults]) => {
	const lines = read(createHome().write('records', content));
	expect(valuesIn(lines).map(({id}) => id)).toEqual(expected);
	expect(lines.filter(({fault}) => fault)).toHaveLength(faults);
});

test('reading stops before a last line that may still be growing', () => {
	expect(read(createHome().write('records', '{"id":1}\n{"id":2')).map(({next, fault}) => [next, fault])).toEqual([[9, undefined], [9, undefined]]);
});

const text = fc.string({unit: fc.constantFrom('a', ' ', '{', '}', '"', '\\', '\n', 'é', '語', '😀', '\u2028'), maxLength: 12});
const record = fc.record({id: fc.nat(), nested: fc.record({text}), text}).map(value => JSON.stringify(value));
const torn = fc.tuple(record, fc.nat()).map(([json, cut]) => json.slice(0, 1 + (cut % (json.length - 1))));
const line = fc.tuple(fc.constantFrom('', '\0\0'), fc.array(record, {maxLength: 2}), fc.option(torn, {nil: '', freq: 2}), fc.array(record, {maxLength: 2}), fc.constantFrom('\n', '\r\n', '\0\0\0\n'));

test('every whole record in damaged input is found once, however the input arrives', () => {
	const home = createHome();
	fc.assert(fc.property(fc.array(line, {maxLength: 6}), fc.array(fc.nat()), (lines, cuts) => {
		const bytes = Buffer.from(lines.flat().flat().join(''));
		const file = home.write('records', bytes);
		const found = [];
		let offset = 0;
		for (const size of [...cuts.map(cut => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length]) {
			const parsed = read(file, offset, size);
			found.push(...parsed.flatMap(({records}) => records));
			offset = parsed.at(-1)?.next ?? offset;
		}

		const whole = lines.flatMap(parts => [...parts[1], ...parts[3]]).map(json => JSON.parse(json));
		expect(valuesIn(read(file))).toEqual(whole);
		expect(found.map(({value}) => value)).toEqual(whole);
		expect(found.map(({start, end}) => JSON.parse(bytes.toString('utf8', start, end)))).toEqual(whole);
	}), {numRuns: 500});
});
