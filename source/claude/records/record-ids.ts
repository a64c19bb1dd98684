// The ids of a transcript's messages. A message keeps its id when it is edited or copied, so ids show how two transcripts relate.
import {asText, parseObject} from '../../basics/json.js';
import {readLines} from '../../jsonl/lines.js';

/** The byte range of a line. Bookkeeping lines, such as a title, and damaged lines have no `id`. */
export type IdentifiedLine = {start: number; end: number; id?: string};

export function readLineIds({descriptor, size}: {descriptor: number; size: number}): IdentifiedLine[] {
	return Array.from(readLines(descriptor, 0, size), ({start, end, bytes}) => ({
		start,
		end,
		// Trimming also removes a byte order mark.
		id: bytes?.includes('"uuid"') ? asText(parseObject(bytes.toString().trim())?.uuid) : undefined,
	}));
}
