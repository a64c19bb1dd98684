// The index knows enough of punctuation to spare reading, and must never lose a match by it.
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {Postings} from '../../source/catalog/read/postings.js';
import {hasTerm} from '../../source/search/matcher.js';
import {createTerm} from '../../source/search/query.js';
import {refreshed} from '../catalog/helpers.js';
import {searching} from './helpers.js';

const writers = {said: (session, text) => session.reply(text), tool: (session, text) => session.tool('Bash', {}, text)};
const holding = (kind, texts) => searching(Object.fromEntries(texts.map((text, id) => [id, session => writers[kind](session.prompt('Hello'), text)])));

test.for(['said', 'tool'])('in %s text, a phrase with punctuation finds just the sessions that hold it', async kind => {
	const pieces = ['os', 'Path', 'é', 'ж', '数', '8', '_', '.', '-', '/', '+', '{', ':', ',', ' ', '*', '—'];
	const samples = fc.sample(fc.array(fc.constantFrom(...pieces), {minLength: 3, maxLength: 7}), {numRuns: 80, seed: 1});
	const texts = samples.map(sample => sample.join(''));
	const {ids} = await holding(kind, texts);
	const terms = [...new Set(samples.flatMap(sample => [sample.slice(0, 3).join(''), sample.slice(1).join('')]))].map(text => createTerm(text));
	for (const term of terms.filter(({words}) => words.length > 0)) {
		const found = await ids(`"${term.typed}"`);
		expect(found.toSorted(), term.typed).toEqual(texts.flatMap((text, id) => hasTerm(term, text) ? String(id) : []).toSorted());
	}
});

test.for(['said', 'tool'])('in %s text, a passage with the words but other punctuation need not be read', async kind => {
	const {home} = await holding(kind, ['a b c, the current session id, git_status', '{a b}:c current_session session.id']);
	const postings = new Postings(await refreshed(await home.profile()));
	for (const text of ['{a', 'b}:c', 'current_s', 'session.id']) {
		expect(postings.findPunctuation(kind, text).map(passage => postings.cards[postings.owners[passage]].id), text).toEqual(['1']);
	}
});

test('an unfinished phrase that is common in tool text still finds only the sessions that hold it', async () => {
	const {ids} = await holding('tool', Array.from({length: 12}, (_, id) => id === 5 ? 'const, and return' : 'return const'));
	const found = await ids('"return co');
	expect([found.length, found.includes('5')]).toEqual([11, false]);
});
