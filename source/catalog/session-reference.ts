import type {Session} from './session.js';
import {fold} from './words/words.js';

/** The sessions that an id, a name, the start of an id or a title stands for. The first of those tests that any session passes decides. */
export function matchSessionReference<Kind extends Session>(sessions: Kind[], reference: string): Kind[] {
	const wanted = fold(reference.trim());
	const tests: Array<(session: Session) => boolean> = [
		({id}) => id.toLowerCase() === wanted,
		// A session that can be resumed wins over an expired one of the same name.
		({name, path}) => name !== undefined && fold(name) === wanted && path !== undefined,
		({name}) => name !== undefined && fold(name) === wanted,
		({id}) => wanted !== '' && id.toLowerCase().startsWith(wanted),
		({title}) => fold(title) === wanted,
	];
	return tests.map(fits => sessions.filter(session => fits(session))).find(found => found.length > 0) ?? [];
}
