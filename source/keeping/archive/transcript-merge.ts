// Compares an archive's transcript with the one that is here, by their messages' ids, because their paths differ. Then writes what is new.
import fs from 'node:fs';
import {UserError} from '../../basics/errors.js';
import {readBytes, withFile} from '../../basics/files.js';
import {linkOrCopy, placeNewFile, replaceFile, withWritable} from '../../basics/safe-writes.js';
import {readLineIds, type IdentifiedLine} from '../../claude/records/record-ids.js';
import {readLines} from '../../jsonl/lines.js';
import {missingNewline} from '../files.js';
import type {Rewriter} from './path-rewriter.js';

export type TranscriptComparison
	= | {kind: 'has-all'}
		/** The local file, at `size`, lacks the incoming lines that begin at these offsets. */
		| {kind: 'behind'; size: number; missing: Set<number>}
		/** Each has messages that the other lacks. `firstNewId` is the incoming one's first. */
		| {kind: 'diverged'; firstNewId: string};

// A longer line is an image or a document. It is copied as it is, so that memory stays bounded.
const longestRewrittenLine = 16 * 1024 * 1024;
const chunkBytes = 1024 * 1024;

export function compareTranscripts(local: string, incoming: string, rewrite: Rewriter): TranscriptComparison {
	const [here, there] = [local, incoming].map(file => withFile(file, (descriptor, size) => readLineIds({descriptor, size}))) as [IdentifiedLine[], IdentifiedLine[]];
	const [localIds, incomingIds] = [new Set(here.map(({id}) => id)), new Set(there.map(({id}) => id))];
	const hasOwn = here.some(({id}) => id !== undefined && !incomingIds.has(id));
	const firstNew = there.findIndex(({id}) => id !== undefined && !localIds.has(id));
	if (firstNew === -1 && hasOwn) {
		return {kind: 'has-all'};
	}

	// Where the conversation here ends. Claude Code repeats some messages after a compaction, so the first place counts.
	const lastId = here.findLast(({id}) => id !== undefined)?.id;
	const end = lastId === undefined ? -1 : there.findIndex(({id}) => id === lastId);
	if (firstNew !== -1 && (hasOwn || firstNew < end)) {
		return {kind: 'diverged', firstNewId: there[firstNew]!.id!};
	}

	// After the last shared message come titles and totals, some of which are here already. A rename at the other end is among the rest.
	const shared = firstNew === -1 ? there : there.slice(0, firstNew);
	const ownTail = new Set(trailingBookkeeping(here).map(line => readLine(local, line).toString().trim()));
	const newTail = trailingBookkeeping(shared).filter(line => !ownTail.has(rewrite(readLine(incoming, line)).toString().trim()));
	const missing = new Set([...newTail, ...there.slice(shared.length)].map(({start}) => start));
	return missing.size === 0 ? {kind: 'has-all'} : {kind: 'behind', size: here.at(-1)?.end ?? 0, missing};
}

export function addTranscript(incoming: string, destination: string, rewrite: Rewriter): void {
	placeNewFile(destination, temporary => withWritable(temporary, 'wx', descriptor => {
		writeLines(descriptor, incoming, rewrite);
		// A transcript that was created and last written at one moment is known for a copy, so its mtime is not taken for the moment of a shutdown.
		const {birthtimeMs, mtimeMs} = fs.fstatSync(descriptor);
		fs.futimesSync(descriptor, new Date(), new Date(birthtimeMs || mtimeMs));
	}));
}

/** The longer file is made beside the transcript and takes its place at once, so a kill leaves no half of a line. */
export function extendTranscript(local: string, incoming: string, rewrite: Rewriter, {size, missing}: {size: number; missing: Set<number>}): void {
	replaceFile(local, temporary => {
		fs.copyFileSync(local, temporary);
		withWritable(temporary, 'a', descriptor => {
			fs.writeFileSync(descriptor, missingNewline(temporary));
			writeLines(descriptor, incoming, rewrite, missing);
		});
		if (fs.statSync(local).size !== size) {
			throw new UserError(`${local} changed in the meantime, and was left as it is.`, 'Close its session, then run this again.');
		}
	});
}

/** Writes a staged file that is no transcript. Its mtime is made fresh, or the next clean-up would take it. */
export function writeFreshCopy(staged: string, temporary: string): void {
	linkOrCopy(staged, temporary);
	withWritable(temporary, 'r+', descriptor => fs.futimesSync(descriptor, new Date(), new Date()));
}

function writeLines(output: number, incoming: string, rewrite: Rewriter, only?: Set<number>): void {
	withFile(incoming, (descriptor, size) => {
		for (const {start, end, bytes, isComplete} of readLines(descriptor, 0, size, longestRewrittenLine)) {
			if (only && !only.has(start)) {
				continue;
			}

			if (bytes) {
				fs.writeFileSync(output, isComplete ? Buffer.concat([rewrite(bytes), Buffer.from('\n')]) : rewrite(bytes));
			}

			for (let offset = bytes ? end : start; offset < end; offset += chunkBytes) {
				fs.writeFileSync(output, readBytes(descriptor, offset, Math.min(chunkBytes, end - offset)));
			}
		}
	});
}

function trailingBookkeeping(lines: IdentifiedLine[]): IdentifiedLine[] {
	return lines.slice(lines.findLastIndex(({id}) => id !== undefined) + 1).filter(({start, end}) => end - start <= longestRewrittenLine);
}

function readLine(file: string, {start, end}: IdentifiedLine): Buffer {
	return withFile(file, descriptor => readBytes(descriptor, start, end - start));
}
