// The bundle draws through two stand-ins for parts of Ink. They must give what Ink itself does.
import fc from 'fast-check';
import stringWidth from 'string-width';
import {expect, test} from 'vitest';
import {takeColumns} from '../../source/render/text/layout.js';
import {textWidth} from '../../source/render/text/width.js';
import {quickened} from '../../source/ui/ink/quick-output.js';
import {createHome, root} from '../helpers/home.js';
import {openPicker} from '../helpers/picker.js';
import {openTerminal} from '../helpers/terminal.js';

const pieces = ['a', ' ', 'é', 'e\u0301', '数', 'か', 'か\u3099', '한', '\u1112\u1161\u11AB', '，', '😀', '👩‍👩‍👧', '🇯🇵', '1️⃣', '❤️', '─', '…', 'ｶ', 'я', 'ก็'];
const texts = fc.array(fc.constantFrom(...pieces), {maxLength: 30});

test('every character is as wide as string-width says', () => {
	const characters = Array.from({length: 0xFF_FF - 0x20}, (_, index) => String.fromCodePoint(index + 0x20));
	expect(characters.filter(character => character.isWellFormed() && textWidth(character) !== stringWidth(character))).toEqual([]);
});

test('and so is any text', () => {
	fc.assert(fc.property(texts, parts => {
		expect(textWidth(parts.join(''))).toBe(stringWidth(parts.join('')));
	}));
});

test('text is cut between graphemes, as late as fits', () => {
	fc.assert(fc.property(texts, fc.nat(40), (parts, width) => {
		const starts = Array.from({length: parts.length + 1}, (_, count) => parts.slice(0, count).join(''));
		expect(takeColumns(parts.join(''), width)).toBe(starts.findLast(start => stringWidth(start) <= width));
	}));
});

test('the quick output is Ink’s own, with clipping and overlaps too', async () => {
	const {default: InkOutput} = await import(`${root}/node_modules/ink/build/output.js`);
	const lines = fc.array(fc.stringMatching(/^[a-c数]{1,6}$/u), {minLength: 1, maxLength: 3});
	const clips = fc.option(fc.record({x1: fc.nat(4), x2: fc.integer({min: 8, max: 30}), y1: fc.nat(2), y2: fc.integer({min: 3, max: 8})}));
	fc.assert(fc.property(fc.array(fc.tuple(fc.nat(16), fc.nat(7), lines, clips), {maxLength: 4}), writes => {
		const [slow, quick] = [InkOutput, quickened(InkOutput)].map(Output => {
			const output = new Output({width: 30, height: 8});
			for (const [x, y, text, clip] of writes) {
				output.clip(clip ?? {});
				output.write(x, y, text.join('\n'), {transformers: []});
				output.unclip();
			}

			return output.get();
		});
		expect(quick).toEqual(slow);
	}));
});

test.each([[100, 30], [80, 24]])('the built program shows what stock Ink does, at %ix%i', async (columns, rows) => {
	const home = createHome().stage('recorded-sessions');
	const picker = await openPicker(home, {columns, rows, query: '分块'});
	const terminal = await openTerminal(home, {columns, rows});
	const expectSame = async text => {
		await picker.waitFor(text);
		await expect.poll(async () => {
			const shipped = await terminal.screen();
			const stock = picker.screen().replaceAll(/ +$/gm, '');
			return shipped === stock || `${shipped}\n${stock}`;
		}).toBe(true);
	};

	await terminal.tmux('set', 'status', 'off');
	await terminal.resize(columns, rows);
	await terminal.run('ccmuster 分块');
	await expectSame('分块');
	await Promise.all([picker.press('ctrl+o', 'ctrl+t'), terminal.press('C-o', 'C-t')]);
	await expectSame('╭');
});
