import type {Session} from '../catalog/session.js';

/** Adds whether it works from an old index. Only a session started with `--agent` can, so no other pays for the check. */
export async function withStaleMemoryCheck<Checked extends Session>(session: Checked): Promise<Checked & {hasStaleMemory?: boolean}> {
	if (session.agent === undefined) {
		return session;
	}

	const {hasStaleMemory} = await import('./run-knowledge.js');
	return {...session, hasStaleMemory: hasStaleMemory(session)};
}
