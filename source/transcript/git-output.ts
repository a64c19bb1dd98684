// The commits that git names in what it prints.

export type NamedCommit = {sha: string; subject: string};

const summaryLine = /^\[(?:detached HEAD|\S+)(?: \([^)\n]+\))? ([\da-f]{7,40})] (.*)/gm;
const logLine = /^(?:\* )?([\da-f]{7,40}) (?:\(HEAD[^)\n]*\) )?(.*)/gm;

/** Git announces each commit that it makes, unless told to be quiet: `[main 1a2b3c4] Subject`. */
export function announcedCommits(output: string): NamedCommit[] {
	return matchCommits(output, summaryLine);
}

/** The rows of `git log --oneline`. */
export function loggedCommits(output: string): NamedCommit[] {
	return matchCommits(output, logLine);
}

function matchCommits(output: string, pattern: RegExp): NamedCommit[] {
	return [...output.matchAll(pattern)].map(([, sha, subject]) => ({sha: sha!, subject: subject!.trim()}));
}
