import type {SessionResult} from '../search/find.js';
import {isoTime} from './format.js';

/** Scripts depend on these names. */
export function sessionJson({session, snippet, isNear}: SessionResult) {
	return {
		type: 'session',
		id: session.id,
		name: session.name,
		title: session.title,
		firstPrompt: session.firstPrompt,
		kind: session.kind,
		state: session.state,
		status: session.process?.status,
		ending: session.ending,
		cwd: session.cwd,
		project: session.project,
		branch: session.branch,
		startedAt: isoTime(session.startedAt),
		lastActiveAt: isoTime(session.lastActiveAt),
		prompts: session.prompts,
		path: session.path,
		claudeDir: session.claudeDir,
		pinned: session.isPinned,
		expiresAt: isoTime(session.expiresAt),
		agent: session.agent,
		model: session.model,
		cost: session.cost,
		forkOf: session.forkOf,
		...snippet && {snippet: snippet.text, match: isNear ? 'near' : 'exact'},
	};
}
