import {parseObject, type JsonObject} from '../basics/json.js';
import {readLines, type RawLine} from './lines.js';
import {leadingObjects, trailingObjects, type ByteRange} from './salvage.js';

/** A record and the bytes it was read from. */
export type PositionedRecord = {value: JsonObject; start: number; end: number};

export type ParsedLine = {
	start: number;
	/** Where reading should go on. It stays before an unfinished last record, which may still be being written. */
	next: number;
	records: PositionedRecord[];
	fault?: 'damaged' | 'oversized';
	/** A power cut leaves zero bytes in place of what had not reached the disk. */
	endsInZeros?: true;
};

type RecordOptions = {
	/** Tells a record from an object nested in one. It is asked of the objects that follow the damaged part of a line. */
	isRecord: (value: JsonObject) => boolean;
	/** Reads a line that is one whole object, and gives nothing for any other. */
	parse?: (line: string) => JsonObject | undefined;
	limitBytes?: number;
};

const byteOrderMark = Buffer.from([0xEF, 0xBB, 0xBF]);

/** Streams the records between two byte offsets, a line at a time. A bad line costs only itself. */
export function * readRecords(descriptor: number, from: number, to: number, options: RecordOptions): Generator<ParsedLine> {
	for (const line of readLines(descriptor, from, to, options.limitBytes)) {
		const parsed = parseLine(withoutByteOrderMark(line), options);
		yield line.bytes?.at(-1) === 0 ? {...parsed, endsInZeros: true} : parsed;
	}
}

function withoutByteOrderMark(line: RawLine): RawLine {
	return line.bytes?.[0] === byteOrderMark[0] && line.bytes?.subarray(0, 3).equals(byteOrderMark)
		? {...line, start: line.start + 3, bytes: line.bytes.subarray(3)}
		: line;
}

function parseLine({start, end, bytes, isComplete}: RawLine, {isRecord, parse = parseObject}: RecordOptions): ParsedLine {
	if (!bytes) {
		return {
			start, next: end, records: [], fault: 'oversized',
		};
	}

	const text = bytes.toString();
	const value = parse(text);
	if (value) {
		return {start, next: end, records: [{value, start, end: start + bytes.length}]};
	}

	if (text.trim() === '') {
		return {start, next: end, records: []};
	}

	const place = (ranges: ByteRange[]) => ranges.flatMap(([from, to]) => {
		const value = parseObject(bytes.toString('utf8', from, to));
		return value ? [{value, start: start + from, end: start + to}] : [];
	});
	const leading = place(leadingObjects(bytes));
	const salvagedUntil = leading.at(-1)?.end ?? start;
	if (!isComplete) {
		return {start, next: salvagedUntil, records: leading};
	}

	const trailing = place(trailingObjects(bytes, salvagedUntil - start)).filter(({value}) => isRecord(value));
	const records = [...leading, ...trailing];
	// Two records that only lack a newline between them have lost nothing. Any other bytes between them, NUL included, stand for a loss.
	const gaps = [start, ...records.map(record => record.end)].map((from, index) => [from, records[index]?.start ?? (start + bytes.length)] as const);
	const isWhole = gaps.every(([from, to]) => bytes.toString('latin1', from - start, to - start).trim() === '');
	return {
		start, next: end, records, fault: isWhole ? undefined : 'damaged',
	};
}
