import fc from 'fast-check';
import {expect, test} from 'vitest';
import {Postings} from '../../source/catalog/read/postings.js';
import {fold, splitWords} from '../../source/catalog/words/words.js';
import {findTerm, hasTerm} from '../../source/search/matcher.js';
import {parseQuery, createTerm} from '../../source/search/query.js';
import {createSnippet} from '../../source/search/snippet.js';
import {refreshed} from '../catalog/helpers.js';
import {createHome} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';

test.for([
	['strasse', 'Die Straße, die STRASSE', ['Straße', 'STRASSE']],
	['resume', '😀 re\u0301sume\u0301 presume', ['re\u0301sume\u0301']],
	['user', 'getUserName abuser user_id', ['User', 'user']],
	['ガス', 'ｶﾞｽ と ガス', ['ｶﾞｽ', 'ガス']],
	['a b', 'a\n  b', ['a\n  b']],
])('%s is marked in %j', ([typed, text, marked]) => {
	expect(findTerm(createTerm(typed), text).map(range => text.slice(...range))).toEqual(marked);
});

test('a snippet is one line, from where the words stand together', () => {
	const {text, ranges} = createSnippet(`retry ${'padding '.repeat(50)}the webhook\nwill retry ${'padding '.repeat(50)}`, parseQuery('retry webhook').terms);
	expect(text).toMatch(/^…padding .*the webhook will retry .*padding…$/);
	expect(ranges.map(range => text.slice(...range))).toEqual(['webhook', 'retry']);
});

test.for(['said', 'tool'])('the index of %s text and the matcher agree on which texts hold a word', async kind => {
	const spaced = ['get', 'User', 'HTTP', 'a', 'B', '8', ' ', ' ', '_', '/', '’', 'é', 'É', 'e\u0301', 'ß', 'İ', 'ﬁ', 'Ж', 'ж', 'Σ'];
	const pieces = [...spaced, '数', '据', 'ガ', 'ｶﾞ', 'カ\u3099', '한', '한'.normalize('NFD'), 'Ａ', '𝐀', '𐐀', '😀', '❤️', '—', '²', 'ก', 'कि'];
	const texts = fc.sample(fc.string({unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 6}), 300);
	const home = createHome();
	for (const [index, text] of texts.entries()) {
		const session = new Transcript(home, {id: String(index)});
		(kind === 'said' ? session.reply(text) : session.tool('Bash', {}, text)).save();
	}

	const index = new Postings(await refreshed(await home.profile()));
	const words = new Set([...texts, ...pieces].flatMap(text => splitWords(fold(text))).flatMap(word => [word, ...[1, 2, 3, 4].map(length => [...word].slice(0, length).join(''))]));
	const disagreements = [];
	for (const term of [...words].flatMap(word => [createTerm(word), {...createTerm(word), isPrefix: true}])) {
		const holders = new Set(index.findPassages(kind, [term])[0].map(passage => index.owners[passage]));
		disagreements.push(...index.cards
			.filter(card => hasTerm(term, texts[card.id]) !== holders.has(card.index))
			.map(card => `${term.text}${term.isPrefix ? '…' : ''} in ${texts[card.id]}: the index says ${holders.has(card.index)}`));
	}

	expect(words.size).toBeGreaterThan(200);
	expect(disagreements.slice(0, 30)).toEqual([]);
});
