import fc from 'fast-check';
import {expect, test} from 'vitest';
import {parseQuery} from '../../source/search/query.js';

const written = ({text, isPhrase, isNegated, isPrefix}) => `${isNegated ? '-' : ''}${isPhrase ? `<${text}>` : text}${isPrefix ? '…' : ''}`;

test.for([
	['Webhook  RÉTRY', 'webhook retry…'],
	['"a  phrase" word', '<a phrase> word…'],
	['word “curled quotes”', 'word <curled quotes>'],
	['"still typi', '<still typi>…'],
	['word -other -"a phrase"', 'word… -other -<a phrase>'],
	['word project:shop', 'word…'],
	['TypeError: c++', 'typeerror: c++'],
	['https://example.com/a', 'https://example.com/a…'],
	['--force stale-while', '--force stale-while…'],
	['a - "" * b', 'a b…'],
	['is:nonsense', 'is:nonsense…'],
	['project: since: since:7 before:2026-1 is:', ''],
])('%s has the terms %s', ([query, terms]) => {
	expect(parseQuery(query).terms.map(term => written(term)).join(' ')).toBe(terms);
});

test.for([
	['Project:"my app"', {key: 'project', value: 'my app', isNegated: false}],
	['-branch:fix/cents', {key: 'branch', value: 'fix/cents', isNegated: true}],
	['is:int', {key: 'is', values: ['interactive', 'interrupted']}],
	['since:2h', {key: 'since', time: 1e12 - 7_200_000}],
	['before:2026-12-01', {key: 'before', time: new Date(2026, 11, 1).getTime()}],
])('%s is a filter', ([query, filter]) => {
	expect(parseQuery(query, {now: 1e12})).toMatchObject({terms: [], filters: [filter], hints: []});
});

test.for(['is:nonsense', 'since:someday', 'before:2026-02-30'])('%s gets a hint', query => {
	expect(parseQuery(query)).toMatchObject({filters: [], hints: [expect.stringContaining('takes')]});
});

test('any text parses into words that hold no syntax of the index', () => {
	fc.assert(fc.property(fc.oneof(fc.string(), fc.string({unit: 'binary'})), text => {
		for (const term of parseQuery(text).terms) {
			expect(term.text).not.toBe('');
			expect(term.words.join('')).toMatch(/^[a-z\d\P{ASCII}]*$/u);
		}
	}), {numRuns: 1000});
});
