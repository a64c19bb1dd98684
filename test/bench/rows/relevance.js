import fs from 'node:fs';
import {repeat} from '../timing.js';

/** Each line of the file is `{"query": …, "id": …}`, where `id` is the session that the query means. `also` may list other right ids. */
export async function * relevance({subject, queries}) {
	if (!queries) {
		yield {label: 'Wanted session first', missing: 'it needs --queries'};
		return;
	}

	const lines = new TextDecoder().decode(fs.readFileSync(queries)).split('\n');
	const wanted = lines.flatMap((line, index) => line.trim() === '' ? [] : queryOf(line, `${queries}, line ${index + 1}`));
	const ranks = await repeat(wanted.length, async index => {
		const rows = await subject.json(['list', '--limit', '5', '--', wanted[index].query]);
		return rows.findIndex(({id}) => wanted[index].ids.includes(id));
	});
	yield {label: `Wanted session first, of ${ranks.length} queries`, unit: 'count', value: ranks.filter(rank => rank === 0).length};
	yield {label: '  in the first five', unit: 'count', value: ranks.filter(rank => rank >= 0).length};
}

function queryOf(line, place) {
	try {
		const {query, id, also = []} = JSON.parse(line);
		return {query: query.trim(), ids: [id.trim(), ...also]};
	} catch {
		throw new Error(`${place} is not a JSON object with a "query" and an "id".`);
	}
}
