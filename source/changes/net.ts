// Replays the edits of one file, to get from what it held before the first to what it held after the last.
import {applyEdit} from '../claude/records/edits.js';
import type {RecordedEdit} from '../claude/records/recorded-changes.js';
import {diffFragment, diffHunks, type Diff} from '../transcript/diff.js';

/** One diff, and the edits that add up to it. `isExact` means that the whole file is known, both before and after. */
type EditGroup = Diff & {edits: RecordedEdit[]; isExact: boolean; isNew: boolean};

/** `before` is null for a new file. Both texts are absent when no record holds the file's text. */
type Replay = {edits: RecordedEdit[]; before?: string | null; after?: string};

/**
Gives one group, unless the file's text is unknown or something else, such as a formatter, changed it between two edits.
`backup` stands in for the first edit's `original`, which is not recorded for a large file.
*/
export function groupConsecutiveEdits(edits: RecordedEdit[], backup: string | null | undefined): EditGroup[] {
	const replays: Replay[] = [];
	for (const edit of edits) {
		const last = replays.at(-1);
		const assumed = last ? last.after : backup;
		const before = edit.original === undefined ? assumed : edit.original;
		const after = applyEdit(before === null ? '' : before, edit);
		if (last && after !== undefined && before !== undefined && before === last.after) {
			last.edits.push(edit);
			last.after = after;
		} else {
			replays.push({edits: [edit], before, after});
		}
	}

	return replays.map(replay => toEditGroup(replay));
}

function toEditGroup({edits, before, after}: Replay): EditGroup {
	if (after !== undefined && before !== undefined) {
		return {edits, hunks: diffHunks(before ?? '', after), isNumbered: true, isExact: true, isNew: before === null};
	}

	const {patch, replacements} = edits[0]!;
	const inexact = {edits, isExact: false, isNew: false};
	if (patch && edits.length === 1) {
		return {...inexact, hunks: patch, isNumbered: true};
	}

	return after === undefined
		? {...inexact, hunks: replacements.flatMap(replacement => diffFragment(replacement)), isNumbered: false}
		: {...inexact, hunks: diffHunks('', after), isNumbered: true};
}
