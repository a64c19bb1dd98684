import {longestQuery, parseQuery, type Query} from '../search/query.js';
import {flagValue, usageError, type Invocation} from './command.js';
import {warn} from './output.js';

/** Joins `--query` and the words into one query. */
export function queryText(invocation: Invocation): string {
	const text = [flagValue(invocation, 'query') ?? [], invocation.words].flat().join(' ');
	if (text.length > longestQuery) {
		const problem = `The query is ${text.length} characters long, and the limit is ${longestQuery}.`;
		throw usageError({...invocation, words: []}, `${problem} A few of its rarer words will find it.`);
	}

	return text;
}

export function getQuery(invocation: Invocation): Query {
	const query = parseQuery(queryText(invocation), {isExact: invocation.flags.has('exact')});
	for (const hint of query.hints) {
		warn(`${hint}.`);
	}

	return query;
}
