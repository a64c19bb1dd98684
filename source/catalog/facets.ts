// Facets are what the index stores of each session for the filters to go by: its branch, its agents, its commits and so on.
// An index that was made with other facets than these notices, and stores them all again.
import type {Session} from './session.js';

/** What a session's subagent runs add to its facets. */
export type RunFacets = {agents: string[]; commits: string[]};

/** The values of `is:` that a transcript shows. */
const indexedStates = {
	interactive: ({kind}) => kind === 'interactive',
	headless: ({kind}) => kind === 'headless',
	background: ({kind}) => kind === 'background',
	failed: ({ending}) => ending === 'failed',
	expired: ({path}) => path === undefined,
} satisfies Record<string, (session: Session) => boolean>;

const facets = {
	is: session => Object.entries(indexedStates).flatMap(([state, applies]) => applies(session) ? state : []),
	cwd: ({cwd}) => [cwd],
	visited: ({cwd, cwds}) => cwds.filter(directory => directory !== cwd),
	branch: ({branch}) => [branch],
	agent: ({agent}, runs) => [agent, ...runs.agents],
	pr: ({pullRequest, linkedPullRequests = []}) => [pullRequest && `#${pullRequest.number}`, pullRequest?.url, ...linkedPullRequests],
	tag: ({tag}) => [tag],
	team: ({teamName}) => [teamName],
	commit: ({commits = []}, runs) => [...commits, ...runs.commits],
} satisfies Record<string, (session: Session, runs: RunFacets) => Array<string | undefined>>;

export type IndexedState = keyof typeof indexedStates;

export type FacetName = keyof typeof facets;

/** Changes when a facet or a state is added or removed. */
export const facetsSignature = [...Object.keys(facets), ...Object.keys(indexedStates)].join(' ');

export function getFacets(session: Session, runs: RunFacets): Array<[name: string, value: string]> {
	return Object.entries(facets).flatMap(([name, getValues]) => getValues(session, runs)
		.filter(value => value !== undefined)
		.map((value): [string, string] => [name, value.toWellFormed()]));
}
