// The index stores no text, so a passage is read again from its file when a hit is shown or checked.
import fs from 'node:fs';
import {withoutEscapes} from '../../basics/escapes.js';
import {openFile, readBytes} from '../../basics/files.js';
import {parseObject} from '../../basics/json.js';
import type {FileRole} from '../../claude/layout.js';
import {toEntries, readRecord} from '../../claude/records/record.js';
import {searchableText} from '../../transcript/searchable.js';

export type PassageLocation = {path: string; role: FileRole; spans: number[]; isTool: boolean};

/** Says whether a record is worth parsing, from its bytes read as Latin-1. */
export type RawPrefilter = (raw: string) => boolean;

/** The searchable text of one entry. For a prompt that only the history has, `start` is its position among the session's. */
export type Excerpt = {text: string; start: number; path: string; role: FileRole};

export function readPassage(location: PassageLocation): Excerpt[] {
	return [...readPassageLines(location)].flatMap(({start, bytes}) => parseExcerpts(location, start, bytes));
}

export function * readPassageLines({path, spans}: PassageLocation): Generator<{start: number; bytes: Buffer}> {
	const {descriptor} = openFile(path);
	try {
		let end = 0;
		for (let index = 0; index < spans.length; index += 2) {
			const start = end + spans[index]!;
			end = start + spans[index + 1]!;
			yield {start, bytes: readBytes(descriptor, start, end - start)};
		}
	} finally {
		fs.closeSync(descriptor);
	}
}

export function parseExcerpts({path, role, isTool}: PassageLocation, start: number, record: Buffer): Excerpt[] {
	const texts = role === 'output' ? [withoutEscapes(record.toString())] : getSearchableTexts(record, isTool);
	return texts.map(text => ({text, start, path, role}));
}

function getSearchableTexts(record: Buffer, isTool: boolean): string[] {
	return toEntries(readRecord(parseObject(record.toString()) ?? {}), 0, record.length).flatMap(entry => {
		const searchable = searchableText(entry);
		return searchable && searchable.text !== '' && (searchable.voice === 'tool') === isTool ? searchable.text : [];
	});
}
