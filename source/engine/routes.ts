// Which of the picker's two engine processes answers each call.
import type {Engine} from './engine.js';

/** `search` answers what is typed. `background` takes whatever reads every agent or a whole transcript, so that none of that delays a key. */
export type EngineRole = 'search' | 'background';

type Route<Method extends keyof Engine> = EngineRole | ((...parameters: Parameters<Engine[Method]>) => EngineRole);

const routes: {[Method in keyof Engine]: Route<Method>} = {
	noticeChange: 'search',
	warmUp: 'search',
	list: ({view}) => view === 'sessions' ? 'search' : 'background',
	counts: 'background',
	detail: ({kind}) => kind === 'prompts' ? 'search' : 'background',
	session: 'search',
	findSessions: 'search',
	complete: 'search',
	summary: 'search',
	findMatchRanges: 'search',
	changes: 'background',
	brief: 'background',
	handoffDraft: 'background',
	fixDraft: 'background',
	outline: 'background',
	exportSession: 'background',
	restoreCandidates: 'search',
	pin: 'search',
	holdsOnlyCopy: 'search',
	unpin: 'search',
	rename: 'search',
	countSessionsNamed: 'search',
	setHidden: 'search',
	withResumeDetails: 'background',
	needsYou: 'search',
	focusedPanes: 'search',
	markSeen: 'search',
	setDismissed: 'search',
	dismiss: 'search',
	forgetMemory: 'search',
};

/** The calls after which what the background engine has cached of memory and of the doctor's findings is out of date. */
export const invalidatesMemory = new Set<keyof Engine>(['forgetMemory', 'pin', 'unpin']);

export function findRole<Method extends keyof Engine>(method: Method, parameters: Parameters<Engine[Method]>): EngineRole {
	const route: Route<Method> = routes[method];
	return typeof route === 'function' ? route(...parameters) : route;
}
