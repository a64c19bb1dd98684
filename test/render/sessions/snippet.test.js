import {expect, test} from 'vitest';
import {snippetLine} from '../../../source/render/sessions/snippet.js';
import {plainText} from '../../../source/render/text/line.js';
import {parseQuery} from '../../../source/search/query.js';
import {createSnippet} from '../../../source/search/snippet.js';

const shown = (text, query, width = 100) => plainText(snippetLine(createSnippet(text, parseQuery(query).terms), width));

test.each([
	['## Cause\nUse **integer `cents`** here', 'cents', 'Cause Use integer cents here'],
	['- [Rounding](project_rounding.md) — half to even', 'even', 'Rounding — half to even'],
	['Run:\n```sh\nnpm test\n```', 'npm', 'Run: npm test'],
	['建议使用**分块读取**', '分块', '建议使用分块读取'],
])('%j is shown without its Markdown', (text, query, expected) => {
	expect(shown(text, query)).toBe(expected);
});

test.each([
	['src/**/*.ts and test/**/*.js', 'src'],
	['power = a**b**c', 'power'],
	['handlers[name](event)', 'handlers'],
	['See [the note](pelican.md)', 'pelican'],
])('%j is left as written when %s is sought', (text, query) => {
	expect(shown(text, query)).toBe(text);
});

test('words give way until the match is in sight', () => {
	expect(shown('one two three four five six pelican', 'pelican', 20)).toBe('…five six pelican');
});

test('a second note that does not fit is left out, and not cut to a stub', () => {
	const snippet = {text: 'a delay at start', ranges: [[2, 7]], synonyms: [{found: 'delay', typed: 'sluggish'}], lost: 'compacted'};
	expect(plainText(snippetLine(snippet, 100))).toBe('“delay” for “sluggish” · said before a compaction · a delay at start');
	expect(plainText(snippetLine(snippet, 55))).toBe('“delay” for “sluggish” · a delay at start');
	const [roomy, narrow, cramped] = [60, 35, 18].map(width => plainText(snippetLine({...snippet, synonyms: []}, width)));
	expect(roomy).toBe('said before a compaction · a delay at start');
	expect(narrow).toBe('compacted · a delay at start');
	expect(cramped).toBe('a delay at start');
});
