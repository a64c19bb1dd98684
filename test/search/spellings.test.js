import fc from 'fast-check';
import {expect, test} from 'vitest';
import {hasTerm} from '../../source/search/matcher.js';
import {createTerm} from '../../source/search/query.js';
import {createRawPrefilter} from '../../source/search/raw-prefilter.js';
import {typoCorrections, wordForms, splitInHalves} from '../../source/search/spellings.js';
import {createHome, recordedId} from '../helpers/home.js';

test('every correction is found in text, whole or as a camelCase part, and passes the look at raw bytes', () => {
	fc.assert(fc.property(fc.stringMatching(/^[g-z]{4,9}$/), word => {
		const isFound = spelling => {
			const term = {...createTerm(word), spellings: new Set([spelling])};
			const texts = [`a ${spelling}.`, `get${spelling[0].toUpperCase()}${spelling.slice(1)}Now`];
			return texts.every(text => hasTerm(term, text) && createRawPrefilter(term)(JSON.stringify(text))) && !hasTerm(term, `00${spelling}00`);
		};

		expect(typoCorrections(createTerm(word)).filter(spelling => !isFound(spelling) || !splitInHalves(word).some(half => spelling.includes(half)))).toEqual([]);
	}), {numRuns: 10});
});

test.for([
	['shrinking', 'shrink'],
	['deliveries', 'delivery'],
	['retry', 'retries'],
	['rounded', 'rounding'],
	['validations', 'validate'],
	['stop', 'stopped'],
	['committing', 'commit'],
	['dependency', 'dependent'],
	['auto-applying', 'auto apply'],
	['registryMu', 'registry mu'],
	['agent’s', 'agent'],
	['re-export', 'reexport'],
])('a form of %s is “%s”', ([typed, form]) => {
	expect(wordForms(createTerm(typed))).toContain(form);
});

test('the look at raw bytes never rules out a record that holds the term', () => {
	const pieces = ['red', 'Fox', 'n', 't', '7', 'é', '数', ' ', '\n', '\t', '\\', '"', '/', '+', '.', '_', '**', '<', '{', '’', '“', '→', '✅', 'ß', 'Ａ', '\u001B[1m', '\u0001'];
	fc.assert(fc.property(fc.array(fc.constantFrom(...pieces), {minLength: 1, maxLength: 10}), fc.nat(4), (parts, skipped) => {
		const term = {...createTerm(parts.slice(skipped).join('')), isAnywhere: true};
		const text = parts.join('');
		fc.pre(term.text !== '' && hasTerm(term, text));
		// Go's encoder, which some tools rewrite transcripts with, escapes `<`.
		const records = [JSON.stringify({text}), JSON.stringify({text}).replaceAll('<', String.raw`\u003c`)];
		expect(records.filter(record => !createRawPrefilter(term)(Buffer.from(record).toString('latin1')))).toEqual([]);
	}), {numRuns: 2000});
});

test('a session found by its id shows its first prompt, not a path that holds the id', async () => {
	const home = createHome().stage('recorded-sessions');
	const [row] = await home.json(['list', recordedId('parallel-tools-and-large-output').slice(0, 8)]);
	expect(row.snippet).toBe('Give me a quick tour of this repo');
});
