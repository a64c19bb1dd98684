/**
An error means that something is not loaded or cannot be saved, a warning that it is at risk or surprising.
A healthy set-up gets only notes.
*/
export type Severity = 'error' | 'warning' | 'note';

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
};
