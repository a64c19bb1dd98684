// Remembers how each kept transcript related to Claude Code's file at the last refresh, which the bytes alone cannot show.
// For example, kept turns A B C beside a live B C may mean that the user deleted A, or that the clean-up took it.
// Without an entry nothing is taken for deleted, so a kill, a full disk or a pin from an older release loses nothing.
import {attempt} from '../../basics/errors.js';
import {statIfExists} from '../../basics/files.js';
import {asObject, isObject} from '../../basics/json.js';
import {findOverlap, withFiles} from '../../catalog/overlap.js';
import type {Profile} from '../../config/profile.js';
import {RecordStore} from '../record-store.js';
import {fileIdentity, isAppendOnly, isUpToDate, keepFile, keptFileOfPart} from './kept-files.js';

type SyncEntry = {
	/** Where the source was. A shorter file in another project folder is an earlier copy, and not this one with turns cut off. */
	path?: string;
	/** The source was the kept file from this offset to its end. */
	start?: number;
	/** The kept file's size then. Claude Code may have appended to it since. A link or a plain copy has none, because it is never resumed. */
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
		// A part is a link to the source as it was.
		const path = keptFileOfPart(source) === undefined ? source : last.path;
		if (version !== last.source || path !== last.path) {
			if (!isUpToDate(source, kept)) {
				const isStillTrue = path === last.path && (last.size === undefined || last.size === statIfExists(kept)?.size);
				keepFile(source, kept, {lastStart: isStillTrue ? last.start : undefined});
			}

			this.#current.set(kept, {path, ...describeSync(source, kept, version)});
		}
	}

	/** Only the kept files in `withSource` keep their entries. The others have been cleaned up, and a backup that takes the place of one later is no edit. */
	save(withSource: Set<string>): void {
		const files = Object.fromEntries([...this.#current].filter(([kept]) => withSource.has(kept)).map(([kept, entry]) => [fileIdentity(kept), entry]));
		if (JSON.stringify(files) !== JSON.stringify(this.#saved)) {
			attempt(() => syncLogStore(this.profile).write(this.id, {files}));
		}
	}
}

function describeSync(source: string, kept: string, version: string): SyncEntry {
	// This entry does not change as the session grows, so the usual refresh writes nothing.
	if (isUpToDate(source, kept)) {
		return {start: 0};
	}

	return withFiles(kept, source, (keptFile, sourceFile) => {
		const start = findOverlap(keptFile, sourceFile);
		const reachesEnd = start !== undefined && start + sourceFile.size >= keptFile.size;
		return reachesEnd ? {start, size: keptFile.size, source: version} : {source: version};
	});
}
