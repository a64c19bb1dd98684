import fs from 'node:fs';
import {repeat} from '../timing.js';

/** Each line of the file is `{"query": …, "id": …}`, where `id` is the session that the query means. */
export async function * relevance({subject, queries}) {
	if (!queries) {
		yield {label: 'Wanted session first', missing: 'it needs --queries'};
		return;
	}

	const lines = new TextDecoder().decode(fs.readFileSync(queries)).split('\n');
	const wanted = lines.flatMap((line, index) => line.trim() === '' ? [] : queryOf(line, `${queries}, line ${index + 1}`));
	const ranks = await repeat(wanted.length, async index => {
		const rows = await subject.json(['list', '--limit', '5', '--', wanted[index].query]);
		return rows.findIndex(({id}) => id === wanted[index].id);
	});
	const share = test => ranks.filter(rank => test(rank)).length / ranks.length;
	yield {label: `Wanted session first, of ${ranks.length} queries`, unit: 'share', value: share(rank => rank === 0), least: 0.85};
	yield {label: '  in the first five', unit: 'share', value: share(rank => rank >= 0), least: 0.95};
}

function queryOf(line, place) {
	try {
		const {query, id} = JSON.parse(line);
		return {query: query.trim(), id: id.trim()};
	} catch {
		throw new Error(`${place} is not a JSON object with a "query" and an "id".`);
	}
}
