import type {Session} from '../catalog/session.js';

/** Adds whether it works from an old index. Only a session started with `--agent` can, so no other pays for the check. */
export async function withIndexCheck<Checked extends Session>(session: Checked): Promise<Checked & {hasOldIndex?: boolean}> {
	if (session.agent === undefined) {
		return session;
	}

	const {hasOldIndex} = await import('./run-knowledge.js');
	return {...session, hasOldIndex: hasOldIndex(session)};
}
