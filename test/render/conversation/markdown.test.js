import fc from 'fast-check';
import {expect, test} from 'vitest';
import {withLibraries} from '../../../source/render/conversation/libraries.js';
import {markdownLines} from '../../../source/render/conversation/markdown.js';
import {lineWidth} from '../../../source/render/text/layout.js';
import {plainText} from '../../../source/render/text/line.js';

const render = (text, look) => withLibraries(() => markdownLines(text, {width: 40, hasColour: true, now: 0, ...look}));

async function rows(text, look) {
	const lines = await render(text, look);
	return lines.map(line => plainText(line).trimEnd());
}

test('lists nest, keep their numbers and wrap under their text', async () => {
	expect(await rows('9. one two three four five\n   - inner\n10. ten\n\n- [x] done\n- [ ] open', {width: 20}))
		.toEqual([' 9. one two three', '    four five', '    • inner', '10. ten', '', '[x] done', '[ ] open']);
});

test('a table is aligned by display width, and becomes a list where it cannot fit', async () => {
	const table = '| Name | Count |\n|---|--:|\n| 数据清洗脚本 | 7 |';
	expect(await rows(table)).toEqual(['Name         │ Count', '─────────────┼──────', '数据清洗脚本 │     7']);
	expect(await rows(table, {width: 14})).toEqual(['Name:', '数据清洗脚本', 'Count: 7']);
});

test('code is highlighted and keeps every character', async () => {
	const [line] = await render('```ts\nconst a = "<b>" && \'c\';\n```');
	expect(plainText(line)).toBe('    const a = "<b>" && \'c\';');
	expect(line.find(({text}) => text === '"<b>"').style.colour).toBe('green');
});

test.each(['Edit __init__.py', 'Both src/*.js and lib/*.js', 'From ~/a to b~ c', 'A <div> & a < b', 'snake_case_name'])('%s is left as written', async text => {
	expect(await rows(text)).toEqual([text]);
});

test('a link shows where it leads, and code keeps its backticks where there is no colour', async () => {
	expect(await rows('[docs](https://a.test) `x` **y**')).toEqual(['docs (https://a.test) x y']);
	expect(await rows('`x`', {hasColour: false})).toEqual(['`x`']);
});

test('nesting too deep to parse is shown as text', async () => {
	const lines = await rows(`${'>'.repeat(20_000)} end`);
	expect(lines.at(-1)).toContain('end');
});

test('any text fits the width and holds no control characters', async () => {
	const piece = fc.constantFrom('# ', '- ', '1. ', '> ', '```js\n', '`', '**', '\n', '\n\n', '| a | b |\n|-|-|\n', '|', 'word ', '数据', '👩‍👩‍👧', '\u001B[31m', '\u001B]0;x\u0007', '\t', '\r');
	await fc.assert(fc.asyncProperty(fc.array(piece, {maxLength: 30}), fc.integer({min: 30, max: 90}), async (pieces, width) => {
		for (const line of await render(pieces.join(''), {width})) {
			expect(lineWidth(line)).toBeLessThanOrEqual(width);
			expect(plainText(line)).not.toMatch(/\p{Cc}/u);
		}
	}));
});
