/**
An error means that something is not loaded or cannot be saved, a warning that it is at risk or wrong.
A healthy set-up gets only the third kind, which the screen calls a suggestion, since a note is also a file of a memory.
*/
export type Severity = 'error' | 'warning' | 'note';

export const severities: Severity[] = ['error', 'warning', 'note'];

export type Finding = {
	/** A stable name for scripts, such as `index-cut-off`. */
	check: string;
	severity: Severity;
	/** The file or folder at fault. */
	path: string;
	line?: number;
	/** What is wrong, and what it costs the user. */
	message: string;
	fix: string;
	/** Every place, where the message has room only for a count. */
	details?: Array<{path: string; line: number; message: string}>;
	/** How many lines of memory the agent loses or has wrong. It orders findings of one severity, and counts as 1 if absent. */
	cost?: number;
	/** The agent whose memory or definition is at fault. `runChecks` works it out from the path. */
	owner?: FindingOwner;
	/** After `groupFindings`: the findings of the same kind that are folded into this one. */
	others?: Finding[];
};

/** `key` is the agent's. `directory` is where Claude Code must start to edit that memory without asking; user memory needs none. */
export type FindingOwner = {key: string; label: string; claudeDir: string; directory?: string; runs: number};
