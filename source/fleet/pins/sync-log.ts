// Remembers how each kept transcript related to Claude Code's file at the last refresh, which the bytes alone cannot show.
// For example, kept turns A B C beside a live B C may mean that the user deleted A, or that the clean-up took it.
// Without an entry nothing is taken for deleted, so a kill, a full disk or a pin from an older release loses nothing.
import {statIfExists} from '../../basics/files.js';
import {asObject, isObject} from '../../basics/json.js';
import {compareKept} from '../../catalog/overlap.js';
import type {Profile} from '../../config/profile.js';
import {RecordStore, ignoreErrors} from '../record-store.js';
import type {SharedEnds} from './edits.js';
import {fileIdentity, isAppendOnly, isUpToDate, keepFile} from './kept-files.js';

type SyncEntry = {
	/** The kept file held nothing that the source lacked. */
	isMirror?: boolean;
	/** The kept file's size, if it ended where the source did. */
	size?: number;
	/** The source's inode, size and mtime. While they stay the same, there is no need to compare the files again. */
	source?: string;
};

/** Each record has an entry for each kept transcript of a session, by `fileIdentity`. */
export function syncLogStore({dataDir}: Profile): RecordStore<{files: Record<string, SyncEntry>}> {
	return new RecordStore(dataDir, 'pin-syncs', ({files}) => isObject(files));
}

/** One refresh of one session. */
export class SyncLog {
	readonly #saved: Record<string, SyncEntry>;
	readonly #current = new Map<string, SyncEntry>();

	constructor(private readonly profile: Profile, private readonly id: string) {
		this.#saved = syncLogStore(profile).read(id)?.files ?? {};
	}

	/** Like `keepFile`, but follows the user's edits. `source` must be the only live file of its name. */
	keep(source: string, kept: string): void {
		if (!isAppendOnly(kept)) {
			keepFile(source, kept);
			return;
		}

		const last: SyncEntry = this.#current.get(kept) ?? asObject(this.#saved[fileIdentity(kept)]);
		// If keeping fails, the entry stays as it was, and the edit is followed at the next refresh.
		this.#current.set(kept, last);
		const stats = statIfExists(source);
		const version = `${stats?.ino}-${stats?.size}-${stats?.mtimeMs}`;
		if (version !== last.source) {
			if (!isUpToDate(source, kept)) {
				keepFile(source, kept, toSharedEnds(last, kept));
			}

			this.#current.set(kept, describeSync(source, kept, version));
		}
	}

	/** A file that was not kept in this refresh has been cleaned up, and its entry is dropped. A backup that takes its place later is no edit. */
	save(): void {
		const files = Object.fromEntries([...this.#current].map(([kept, entry]) => [fileIdentity(kept), entry]));
		if (JSON.stringify(files) !== JSON.stringify(this.#saved)) {
			ignoreErrors(() => syncLogStore(this.profile).write(this.id, {files}));
		}
	}
}

function toSharedEnds({isMirror = false, size}: SyncEntry, kept: string): SharedEnds {
	return {sharesStart: isMirror, sharesEnd: isMirror || (size !== undefined && size === statIfExists(kept)?.size)};
}

function describeSync(source: string, kept: string, version: string): SyncEntry {
	// This entry does not change as the session grows, so the usual refresh writes nothing.
	if (isUpToDate(source, kept)) {
		return {isMirror: true};
	}

	const size = statIfExists(kept)?.size;
	const {hasMore, hasMoreAtEnd} = compareKept(kept, source);
	return {isMirror: !hasMore, size: hasMoreAtEnd ? undefined : size, source: version};
}
