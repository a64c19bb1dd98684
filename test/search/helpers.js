import {refreshed, searcher} from '../catalog/helpers.js';
import {createHome} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';

/** Writes the sessions, oldest first, and gives a way to search them. */
export async function searching(writers) {
	const home = createHome();
	for (const [index, [id, write]] of Object.entries(writers).entries()) {
		write(new Transcript(home, {id, time: 1e12 + (index * 60_000)})).save();
	}

	const search = searcher(await refreshed(await home.profile()));
	return {home, search, ids: async (query, options) => search(query, options).then(results => results.map(({session}) => session.id))};
}
