// Which findings Claude can fix, and what it is told that a good fix looks like.
import {characterLimit, lineLimit} from '../claude/memory/cut-off.js';
import {formatCount} from '../basics/wording.js';
import type {Finding} from './finding.js';

// Claude Code's own target when it asks for a shorter MEMORY.md is 70% of the limits.
const targetShare = 0.7;

export const shortMemoryIndex = `Only the first ${lineLimit} lines or ${formatCount(characterLimit)} characters of MEMORY.md are loaded. `
	+ `Bring it under ${lineLimit * targetShare} lines and ${formatCount(characterLimit * targetShare)} characters. `
	+ 'It should be a list with one line of at most 150 characters for each note: `- [Title](file.md) — what it is for`. '
	+ 'Read the whole file first, including the part that is not loaded. Move detail into topic notes beside it, merge repeats, and lose no fact that is still true.';

const movedMemory = 'Merge with what is already there instead of overwriting it, give each note a line in that MEMORY.md, and only then remove the old files.';

/** What right looks like, for the checks whose one-line fix is not enough to work from. */
export const fixGuidance: Record<string, string> = {
	'index-cut-off': shortMemoryIndex,
	'index-nearly-full': shortMemoryIndex,
	'memory-names-deleted-file': 'Find in the code and in `git log` what became of each file. If the fact still holds elsewhere, correct the path, and otherwise remove it. '
		+ 'A note and its line in MEMORY.md must agree, so when you change one, check the other.',
	'dead-link': 'If the note exists under another name, or in git’s history, point the link there or bring it back. Do not invent its content.',
	'note-unlisted': 'Read the note. If it is still true and not said elsewhere, give it a line in MEMORY.md. If not, ask me before deleting it.',
	'note-large': 'Give each new note `name` and `description` in its front matter, and a line in MEMORY.md.',
	'memory-undeclared': 'The agent’s instructions and `git log` of its definition show whether it is meant to have this memory. Ask me before deleting any note.',
	'memory-misplaced': movedMemory,
	'memory-split': 'Merge with what is already there instead of overwriting it. Do not bring back a line that was corrected or removed there.',
	'memory-left-behind': movedMemory,
};

// These are about an agent, but their fix is a command for the user to run.
const needsUser = new Set(['index-stale', 'git-unavailable', 'project-moved']);

// These belong to no agent, but their fix is an edit of a file.
const editsSettings = new Set(['settings-unreadable', 'config-invalid', 'memory-misplaced']);

export function isFixable({check, owner}: Finding): boolean {
	// A stranded memory with no directory is that of a project which is gone, and only the user knows where to.
	const isProjectGone = check === 'memory-stranded' && owner?.directory === undefined;
	return editsSettings.has(check) || (owner !== undefined && !needsUser.has(check) && !isProjectGone);
}
