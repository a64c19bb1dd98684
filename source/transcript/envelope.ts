// What the fields around a message say of its session: who wrote it, where and when.
import type {Message} from '../claude/records/message.js';
import type {Summary} from './summary.js';

export type EnvelopeState = {summary: Summary; wasStartedInDesktop?: boolean};

const cwdsRemembered = 32;

export function addLaunch(state: EnvelopeState, {kind, entrypoint = '', cwd, branch, version, sessionId}: Message): void {
	const {summary} = state;
	const isDesktop = entrypoint.startsWith('claude-desktop') || entrypoint === 'local-agent';
	state.wasStartedInDesktop ??= isDesktop;
	summary.isDesktop = state.wasStartedInDesktop || isDesktop ? true : undefined;
	summary.kind ??= kind;
	summary.isLastLaunchHeadless = kind === 'headless';
	summary.exitedCleanly = false;
	summary.branch = branch ?? summary.branch;
	summary.version = version ?? summary.version;
	summary.recordedId ??= sessionId;
	if (cwd !== undefined && summary.cwds.length < cwdsRemembered && !summary.cwds.includes(cwd)) {
		summary.cwds.push(cwd);
	}
}

/**
Updates the first and last times. Merely opening a session may add attachments, which do not count as activity.
A time after `latest` is ignored, since it comes from a clock that ran ahead.
*/
export function addActivity(summary: Summary, {timestamp, contents}: Message, latest: number): void {
	if (timestamp !== undefined && contents.length > 0 && timestamp < latest) {
		summary.startedAt = Math.min(timestamp, summary.startedAt ?? timestamp);
		summary.lastActiveAt = Math.max(timestamp, summary.lastActiveAt ?? timestamp);
	}
}

/** `id` is the session's. A subagent's run has none. */
export function addOrigin(summary: Summary, message: Message, id: string | undefined): void {
	if (id === undefined) {
		summary.agent ??= message.agent;
	} else if (isInherited(message, id)) {
		summary.forkOf = message.origin;
		summary.forkedAt = undefined;
	} else if (summary.forkOf !== undefined && message.response?.model !== undefined) {
		summary.forkedAt ??= message.timestamp;
	}
}

export function isInherited({origin}: Message, id: string | undefined): boolean {
	return id !== undefined && origin !== undefined && origin !== id;
}

export function addTeam(summary: Summary, {teamName, teamMember}: Message): void {
	if (teamName !== undefined) {
		summary.teamName = teamName;
		summary.teamMember = teamMember;
	}
}

/** `start` is where the message is in the transcript. */
export function addContextSize(summary: Summary, {response, effects}: Message, start: number): void {
	if (response?.model !== undefined) {
		const {input, cacheRead, cacheWrite} = response.tokens;
		summary.contextTokens = (input + cacheRead + cacheWrite) || summary.contextTokens;
	} else if (effects && 'compactedTokens' in effects) {
		summary.contextTokens = effects.compactedTokens;
		summary.compactedAt = start;
	}
}
