// The passages that were read last. Each key of a query mostly shows and checks the same passages as the key before it.
import {parseExcerpts, readPassageLines, type Excerpt, type PassageLocation, type RawPrefilter} from './passages.js';

/** A record is kept as raw bytes until something needs its text, and from then on as text, which is a fraction of the size. */
type CachedRecord = {start: number; content: string | Excerpt[]};

type CachedPassage = {location: PassageLocation; records: CachedRecord[]; size: number};

const maxCharacters = 16 * 1024 * 1024;

export class PassageCache {
	private readonly passages = new Map<number, CachedPassage>();
	private size = 0;

	has(passage: number): boolean {
		return this.passages.has(passage);
	}

	load(passage: number, location: PassageLocation): void {
		const records = Array.from(readPassageLines(location), ({start, bytes}) => ({start, content: bytes.toString('latin1')}));
		const size = records.reduce((sum, {content}) => sum + content.length, 0);
		this.size += size;
		for (const [oldest, entry] of this.passages) {
			if (this.size <= maxCharacters) {
				break;
			}

			this.passages.delete(oldest);
			this.size -= entry.size;
		}

		this.passages.set(passage, {location, records, size});
	}

	/** The passage must have been loaded. Records that fail `prefilter` are passed over without being parsed. */
	* read(passage: number, prefilter?: RawPrefilter): Generator<Excerpt> {
		const entry = this.passages.get(passage)!;
		// A Map keeps the order of insertion, so this makes the passage the last to be dropped.
		this.passages.delete(passage);
		this.passages.set(passage, entry);
		for (const record of entry.records) {
			if (typeof record.content === 'string' && (prefilter?.(record.content) ?? true)) {
				const excerpts = parseExcerpts(entry.location, record.start, Buffer.from(record.content, 'latin1'));
				const saved = record.content.length - excerpts.reduce((sum, {text}) => sum + text.length, 0);
				record.content = excerpts;
				entry.size -= saved;
				this.size -= saved;
			}

			yield * typeof record.content === 'string' ? [] : record.content;
		}
	}
}
