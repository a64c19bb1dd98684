// What `who` and the MCP server add to a search of the agents: which lines are out of date, and what went with a removed worktree.
import type {Agent} from '../memory/agents.js';
import type {ConfigReader} from '../memory/config-reader.js';
import {markStaleLines} from '../memory/deleted-files.js';
import type {MemoryChange} from '../memory/learned.js';
import {findLostChanges} from '../memory/lost-notes.js';
import type {StaleLine} from '../memory/stale-line.js';
import {searchChanges} from './learned.js';
import type {MemoryMatch} from './memory-text.js';
import type {MemoryResult} from './memory.js';
import type {Query} from './query.js';

export type MarkedResult = Omit<MemoryResult, 'matches'> & {matches: Array<MemoryMatch & Partial<StaleLine>>};

export async function markResults(results: MemoryResult[], agents: Agent[]): Promise<MarkedResult[]> {
	const memories = new Map(agents.map(({key, memory}) => [key, memory]));
	return Promise.all(results.map(async result => ({...result, matches: await markStaleLines(memories.get(result.row.key), result.matches)})));
}

/** A copy that differs is searched only for its own lines. But a caller in that worktree gets all of that copy, and none of the main checkout's. */
export function withWholeCopyAt(directory: string, agents: Agent[]): Agent[] {
	return agents.map(agent => agent.memory?.differsFrom && agent.memory.cwds.includes(directory)
		? {...agent, memory: {...agent.memory, differsFrom: undefined}}
		: agent);
}

/** The newest write of each lost file that holds every word. */
export function searchLostChanges(configReader: ConfigReader, query: Query): MemoryChange[] {
	const changes = searchChanges(findLostChanges(configReader), query).results.filter(({missing}) => missing.length === 0);
	return [...new Map(changes.toReversed().map(change => [change.path, change])).values()];
}
