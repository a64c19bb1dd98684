import type {FleetSession} from '../../fleet/types.js';
import type {SessionResult} from '../../search/find.js';
import {isoTime} from '../text/format.js';
import {pendingText} from '../sessions/status-words.js';

/** A session as `--json` and the MCP server give it. Scripts depend on these field names. */
export function sessionJson({session, snippet, isNear, at, missing}: SessionResult & {at?: string; missing?: string[]}) {
	return {
		type: 'session',
		id: session.id,
		name: session.name,
		title: session.title,
		firstPrompt: session.firstPrompt,
		kind: session.kind,
		state: session.state,
		status: session.wait ? 'waiting' : session.process?.status,
		waitingFor: session.wait?.for,
		waitingSince: isoTime(session.wait?.since),
		needs: session.need?.kind,
		lastReply: session.lastReply,
		ending: session.ending,
		failure: session.failure,
		denied: session.denied ?? 0,
		cwd: session.cwd,
		project: session.project,
		branch: session.branch,
		startedAt: isoTime(session.startedAt),
		lastActiveAt: isoTime(session.lastActiveAt),
		prompts: session.prompts,
		path: session.path,
		claudeDir: session.claudeDir,
		pinned: session.isPinned,
		pinTrouble: session.pinTrouble,
		expiresAt: isoTime(session.expiresAt),
		agent: session.agent,
		model: session.model,
		cost: session.cost,
		inheritedCost: session.inheritedCost,
		forkOf: session.forkOf,
		...workJson(session),
		tag: session.tag,
		hidden: session.isHidden,
		archived: session.isArchived,
		...snippet && {snippet: snippet.text, match: isNear ? 'near' : 'exact', at, missing: missing ?? [], synonyms: snippet.synonyms ?? [], lost: snippet.lost},
	};
}

/** Where a session's work stands: the facts of its briefing. */
export function workJson(session: FleetSession) {
	const {recap, contextTokens, tasks, schedules = [], backgroundShells = [], team} = session;
	return {
		pending: pendingText(session),
		recap,
		contextTokens,
		tasks: tasks.map(({subject, status, owner}) => ({subject, status, owner})),
		schedules: schedules.map(({cron, prompt}) => ({cron, prompt})),
		backgroundShells,
		team: team && {name: team.name, lead: team.lead, member: team.member},
	};
}
