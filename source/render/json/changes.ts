// The rows of `ccmuster changes --json`.
import type {ChangedFile, Changes, FileDiff} from '../../changes/changes.js';
import {isWindowsPath} from '../../claude/paths.js';
import type {Hunk} from '../../claude/records/entry.js';
import {countLines} from '../../transcript/diff.js';
import {isoTime} from '../text/format.js';

/** Scripts depend on these names. */
export function changesJson({files, commits}: Changes, isStat: boolean): Array<Record<string, unknown>> {
	return [
		...files.map(file => ({
			type: 'file',
			path: file.path,
			added: file.added,
			removed: file.removed,
			created: file.isNew,
			net: file.isNet,
			diff: isStat ? undefined : unifiedDiff(file),
			edits: file.diffs.flatMap(({edits}) => edits).map(({at, tool, agent, timestamp, isRewound}) => ({
				at, tool, agent, timestamp: isoTime(timestamp), rewound: isRewound,
			})),
		})),
		...commits.map(({sha, subject, isAmend, at, timestamp}) => ({type: 'commit', sha, subject, amend: isAmend, at, timestamp: isoTime(timestamp)})),
	];
}

/** As git writes it, so that `git apply` takes a net diff. */
function unifiedDiff({path, name, isNew, diffs}: ChangedFile): string {
	const file = (isWindowsPath(path) ? name.replaceAll('\\', '/') : name).replace(/^\//, '');
	const hunkRows = ({hunks, isNumbered}: FileDiff) => hunks.flatMap(hunk => [isNumbered ? hunkHeader(hunk) : '@@', ...hunk.lines]);
	return [isNew ? '--- /dev/null' : `--- a/${file}`, `+++ b/${file}`, ...diffs.flatMap(diff => hunkRows(diff)), ''].join('\n');
}

function hunkHeader(hunk: Hunk): string {
	const kept = hunk.lines.filter(row => row.startsWith(' ')).length;
	// An empty range is named by the line before it.
	const range = (start: number, count: number) => count === 1 ? start : `${count === 0 ? Math.max(0, start - 1) : start},${count}`;
	return `@@ -${range(hunk.oldStart, kept + countLines([hunk], '-'))} +${range(hunk.newStart, kept + countLines([hunk], '+'))} @@`;
}
