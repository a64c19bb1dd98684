import fs from 'node:fs';
import {openFile} from '../../basics/files.js';
import {parseObject} from '../../basics/json.js';
import {readRecords, type PositionedRecord} from '../../jsonl/records.js';

const skipped = {};

/** The records of a transcript whose lines pass a test of their text, which costs far less than parsing them all. */
export function * skim(transcript: string, from: number, mayMatter: (line: string) => boolean): Generator<PositionedRecord> {
	const {descriptor, size} = openFile(transcript);
	const options = {isRecord: () => true, parse: (line: string) => mayMatter(line) ? parseObject(line) : skipped};
	try {
		for (const {records} of readRecords(descriptor, from, size, options)) {
			yield * records.filter(({value}) => value !== skipped);
		}
	} finally {
		fs.closeSync(descriptor);
	}
}
