// A line of a memory that names a file which is gone. This is apart from deleted-files.ts, so that drawing a row does not load what asks git.
import type {Removal} from './git.js';

/** `name` is the path as the note spells it, and `renamedTo` is relative to the repository. */
export type DeletedFile = Removal & {name: string};

export type StaleLine = {path: string; line: number; deletedFiles: DeletedFile[]};

/** `src/a.ts was renamed to src/b.ts on 2026-03-01`. */
export function describeDeletion({name, at, renamedTo}: DeletedFile): string {
	return `${name} was ${renamedTo === undefined ? 'deleted' : `renamed to ${renamedTo}`} on ${new Date(at).toISOString().slice(0, 10)}`;
}
