import fs from 'node:fs';
import {openFile} from '../../basics/files.js';
import {parseObject} from '../../basics/json.js';
import {lineStart} from '../../jsonl/lines.js';
import {readRecords, type PositionedRecord} from '../../jsonl/records.js';
import type {ByteRange} from '../../jsonl/salvage.js';

const skipped = {};

/** The records of a transcript whose lines pass a test of their text, which costs far less than parsing them all. */
export function * skim(transcript: string, mayMatter: (line: string) => boolean, range?: ByteRange): Generator<PositionedRecord> {
	const {descriptor, size} = openFile(transcript);
	const [from, to] = range ?? [0, size];
	const options = {isRecord: () => true, parse: (line: string) => mayMatter(line) ? parseObject(line) : skipped};
	try {
		for (const {records} of readRecords(descriptor, lineStart(descriptor, from), Math.min(to, size), options)) {
			yield * records.filter(({value}) => value !== skipped);
		}
	} finally {
		fs.closeSync(descriptor);
	}
}
