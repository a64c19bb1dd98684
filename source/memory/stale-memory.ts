import type {Session} from '../catalog/session.js';

/** Adds whether the session works from an old MEMORY.md. Only one started with `--agent` can, so no other is checked. */
export async function withStaleMemoryCheck<Checked extends Session>(session: Checked): Promise<Checked & {hasStaleMemory?: boolean}> {
	if (session.agent === undefined) {
		return session;
	}

	const {hasStaleMemory} = await import('./run-knowledge.js');
	return {...session, hasStaleMemory: hasStaleMemory(session)};
}
