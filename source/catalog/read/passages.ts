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

/** Records whose raw bytes fail `prefilter` are passed over without being parsed. */
export function * readPassage({path, role, spans, isTool}: PassageLocation, prefilter?: RawPrefilter): Generator<Excerpt> {
	const {descriptor} = openFile(path);
	try {
		let end = 0;
		for (let index = 0; index < spans.length; index += 2) {
			const start = end + spans[index]!;
			end = start + spans[index + 1]!;
			const bytes = readBytes(descriptor, start, end - start);
			if (prefilter?.(bytes.toString('latin1')) ?? true) {
				const texts = role === 'output' ? [withoutEscapes(bytes.toString())] : getSearchableTexts(bytes, isTool);
				yield * texts.map(text => ({text, start, path, role}));
			}
		}
	} finally {
		fs.closeSync(descriptor);
	}
}

function getSearchableTexts(record: Buffer, isTool: boolean): string[] {
	return toEntries(readRecord(parseObject(record.toString()) ?? {}), 0, record.length).flatMap(entry => {
		const searchable = searchableText(entry);
		return searchable && searchable.text !== '' && (searchable.voice === 'tool') === isTool ? searchable.text : [];
	});
}
