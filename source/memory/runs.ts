import {runId} from '../claude/layout.js';
import type {Ending} from '../transcript/summary.js';
import type {MemorySources} from './places.js';

/** A subagent's run, a session started with `--agent`, or any session as a run of the main thread. */
export type AgentRun = {
	/** Absent for the main thread. */
	agent?: string;
	sessionId: string;
	claudeDir: string;
	/** The run's own transcript. */
	path: string;
	/** The directory that decides which memory the run gets. */
	cwd?: string;
	/** The directory that decides the run's instructions. It differs from `cwd` for a main thread started in a subfolder of its project. */
	startedIn?: string;
	title?: string;
	at?: number;
	ending?: Ending;
};

/** The id of the subagent whose transcript this is, or nothing for a session's own. */
export function subagentId(transcript: string): string | undefined {
	return /[\\/]agent-[^\\/]*$/.test(transcript) ? runId(transcript) : undefined;
}

/** Newest first. */
export function findRuns({catalog}: MemorySources): AgentRun[] {
	const subagentRuns = catalog.runs().flatMap(({agent, sessionId, claudeDir, path, cwds, description, lastActiveAt, ending}) => agent === undefined
		? []
		: [{agent, sessionId, claudeDir, path, cwd: cwds[0], startedIn: cwds[0], title: description, at: lastActiveAt, ending}]);
	const sessionRuns = catalog.sessions().flatMap(({agent, id, claudeDir, path, cwd, project, title, lastActiveAt, ending}) => {
		if (path === undefined) {
			return [];
		}

		const run = {sessionId: id, claudeDir, path, cwd: project, startedIn: cwd, title, at: lastActiveAt, ending};
		return agent === undefined ? [run] : [run, {...run, agent, cwd}];
	});
	return [...subagentRuns, ...sessionRuns].sort((a, b) => (b.at ?? 0) - (a.at ?? 0));
}
