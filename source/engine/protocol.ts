// What passes between the process that draws and the three that work for it. All of it is plain data.
import type {Profile} from '../config/profile.js';
import type {Progress} from '../catalog/catalog.js';
import type {Finding} from '../doctor/finding.js';
import type {FleetSession} from '../fleet/types.js';
import type {AgentDetail, FilePage} from '../memory/detail.js';
import type {RunKnowledge} from '../memory/run-knowledge.js';
import type {MemoryChange} from '../memory/learned.js';
import type {AgentRow} from '../memory/row.js';
import type {Brief} from '../render/sessions/brief.js';
import type {SessionRowData} from '../render/sessions/session-row.js';
import type {SearchResults} from '../search/find.js';
import type {Term} from '../search/query.js';
import type {MemoryMatch} from '../search/memory-text.js';
import type {FleetCounts} from '../fleet/status/counts.js';
import type {Section} from '../fleet/status/order.js';

export type Tab = 'sessions' | 'agents' | 'learned' | 'doctor';

/** A key names the same thing from one listing to the next, so that the selection can stay on it. */
export type ListRow = {key: string; isInFold?: boolean} & (
	| ({type: 'session'; heading?: Section} & SessionRowData)
	| {type: 'agent'; agent: AgentRow; match?: MemoryMatch; missing?: string[]; fold?: {agents: AgentRow[]; isOpen: boolean}}
	| {type: 'change'; change: MemoryChange}
	| {type: 'finding'; finding: Finding}
);

/** What a listing answers. Two equal requests give the same rows until something changes on disk. */
export type ListRequest = {view: Tab; text: string; isExact: boolean; project?: string; openFolds: string[]};

export type Listing = Omit<SearchResults<ListRow>, 'results'> & {
	request: ListRequest;
	/** The first rows, up to the limit that was asked for. */
	rows: ListRow[];
	hasMore: boolean;
	/** To highlight: those of the query, with their near spellings if any were used. */
	terms: Term[];
	hints: string[];
	/** Of the whole fleet, whatever the request. */
	fleet: FleetCounts & {sessions: number; expired: number; areAllShutDown: boolean};
};

/** `knew` takes a transcript. One that was started with `--agent` is that agent’s run, unless `isMainThread` says otherwise. */
export type DetailRequest
	= | {kind: 'agent'; key: string}
		| {kind: 'file'; key?: string; path: string}
		| {kind: 'knew'; path: string; isMainThread?: boolean}
		| {kind: 'prompts'; session: FleetSession};

export type Detail
	= | {kind: 'agent'; agent: AgentDetail}
		| {kind: 'file'; file: FilePage}
		| {kind: 'prompts'; session: FleetSession; prompts: Array<{text: string; timestamp: number}>}
		| {kind: 'knew'; knowledge: RunKnowledge}
		| ({kind: 'briefing'} & Brief)
		| {kind: 'change'; change: MemoryChange}
		| {kind: 'finding'; finding: Finding};

export type TabCounts = {agents: number; findings: number; hasErrors: boolean};

export type SerializedError = {message: string; hint: string};

export type EngineOptions = {profiles: Profile[]; shouldRefresh: boolean};

/**
`refreshed` follows every look at the disk, since what is running may change while the index does not.
`status` says that a session has begun or stopped waiting, and comes before the index has caught up.
*/
export type WorkerEvent
	= | {kind: 'progress'; progress: Progress}
		| {kind: 'exporting'; share: number}
		| {kind: 'refreshed'}
		| {kind: 'status'}
		| {kind: 'memory'}
		| {kind: 'failed'; failure: SerializedError};

export type EngineCall = {id: number; method: string; parameters: unknown[]};

export type EngineReply = {id: number; result?: unknown; failure?: SerializedError};
