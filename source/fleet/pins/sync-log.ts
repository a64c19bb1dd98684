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
	/** Where the source was, and where copies lay that held less than it did. */
	path?: string;
	shorterCopies?: string[];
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

	/** Like `keepFile`, but follows the user's edits. `source` must hold all that any live file of its name does. */
	keep(source: string, kept: string, shorterCopies: string[]): void {
		if (!isAppendOnly(kept)) {
			keepFile(source, kept);
			return;
		}

		const last: SyncEntry = this.#current.get(kept) ?? asObject(this.#saved[fileIdentity(kept)]);
		// If keeping fails, the entry stays as it was, and the edit is followed at the next refresh.
		this.#current.set(kept, last);
		const stats = statIfExists(source);
		const version = `${stats?.ino}-${stats?.size}-${stats?.mtimeMs}`;
		// A part is a link to the source as it was, and has no place of its own.
		const isPart = keptFileOfPart(source) !== undefined;
		const hasChanged = version !== last.source;
		if (hasChanged && !isUpToDate(source, kept)) {
			const isStillTrue = (last.size === undefined || last.size === statIfExists(kept)?.size) && (isPart || !isEarlierCopy(source, kept, last));
			keepFile(source, kept, {lastStart: isStillTrue ? last.start : undefined});
		}

		const places = isPart ? {path: last.path, shorterCopies: last.shorterCopies} : {path: source, shorterCopies};
		this.#current.set(kept, {...hasChanged ? describeSync(source, kept, version) : last, ...places});
	}

	/** Only the kept files in `withSource` keep their entries. The others have been cleaned up, and a backup that takes the place of one later is no edit. */
	save(withSource: Set<string>): void {
		const files = Object.fromEntries([...this.#current].filter(([kept]) => withSource.has(kept)).map(([kept, entry]) => [fileIdentity(kept), entry]));
		if (JSON.stringify(files) !== JSON.stringify(this.#saved)) {
			attempt(() => syncLogStore(this.profile).write(this.id, {files}));
		}
	}
}

/**
Whether the source is a copy in another project folder that lacks turns because it was made before them.
For example, a backup is all that the clean-up has left. A transcript that `/cd` moved and the user then edited is newer than the kept file.
*/
function isEarlierCopy(source: string, kept: string, {path = source, shorterCopies = []}: SyncEntry): boolean {
	return path !== source && (shorterCopies.includes(source) || (statIfExists(source)?.mtimeMs ?? 0) < (statIfExists(kept)?.mtimeMs ?? 0));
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
