import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {lineWidth} from '../../../source/render/text/layout.js';
import {plainText} from '../../../source/render/text/line.js';
import {Reader} from '../../../source/ui/reader/reader.js';
import {newTranscript, summaryOf} from '../../transcript/helpers.js';

const finding = word => text => [...text.matchAll(new RegExp(word, 'g'))].map(match => [match.index, match.index + match[0].length]);
const numbered = (word, count) => Array.from({length: count}, (_, index) => `${word} ${index}.`).join('\n');
const offsetOf = (transcript, text) => {
	const bytes = fs.readFileSync(transcript.save().path);
	return bytes.lastIndexOf('\n', bytes.indexOf(text)) + 1;
};

function longSession(turns = 40) {
	const transcript = newTranscript();
	for (let turn = 0; turn < turns; turn++) {
		transcript.prompt(`Question ${turn}.`).reply({type: 'thinking', thinking: `Hmm.\nThought ${turn}.`})
			.tool('Bash', {command: `step ${turn}.`}, `${numbered('row', 30)}\nbeacon ${turn}.`).reply(`Answer ${turn}. ${'word '.repeat(30)}`);
	}

	return transcript;
}

async function open(transcript, options) {
	const reader = new Reader({path: transcript.path, summary: summaryOf(transcript), hasCursor: true, ...options});
	await reader.prepare();
	const rows = (width = 60, height = 12) => reader.view(width, height).lines.map(line => plainText(line).trimEnd());
	rows();
	return {reader, rows, screen: (...size) => rows(...size).join('\n'), marked: (...size) => rows(...size).find(row => /^[▌❯]/.test(row))};
}

describe('moving about', () => {
	test('opens at the end, with or without a summary', async () => {
		const {reader, rows, screen} = await open(longSession(), {summary: undefined});
		expect(rows()).toHaveLength(12);
		expect(screen()).toContain('Answer 39.');
		expect(reader.view(60, 12).position).toBe('end');
	});

	test('a preview keeps the last prompt in sight above a long answer', async () => {
		const {rows} = await open(longSession(2).reply(numbered('Long', 40)), {hasCursor: false});
		expect([rows()[0], rows().at(-1)]).toEqual(['↑ You  Question 1.', 'Long 39.']);
	});

	test.each([1, -1])('the cursor reaches every item and every line in direction %i', async direction => {
		const {reader, rows} = await open(longSession(3).reply(numbered('Long', 40)).tool('Bash', {command: 'last'}, 'ok'));
		reader[direction > 0 ? 'toStart' : 'toEnd']();
		const seen = new Set();
		for (let press = 0; press < 80; press++) {
			for (const row of rows().filter(row => row.startsWith('▌'))) {
				seen.add(row);
			}

			reader.moveCursor(direction);
		}

		const count = pattern => [...seen].filter(row => pattern.test(row)).length;
		expect([count(/Question/), count(/Bash/), count(/Answer/), count(/Long/)]).toEqual([3, 4, 3, 40]);
	});

	test('prompts are visited in turn, those in the last screenful too', async () => {
		const {reader, marked} = await open(longSession(3));
		reader.toStart();
		for (const [direction, turn] of [[1, 1], [1, 2], [1, 2], [-1, 1], [-1, 0]]) {
			await reader.toPrompt(direction);
			expect(marked(60, 24)).toBe(`▌ Question ${turn}.`);
		}
	});

	test('scrolling down undoes scrolling up', async () => {
		const {reader, rows} = await open(longSession());
		const bare = () => rows().map(row => row.slice(2));
		const before = bare();
		reader.scroll(-11);
		expect(bare().at(-1)).toBe(before[0]);
		reader.scroll(11);
		expect(bare()).toEqual(before);
	});

	test('the position holds across toggles and resizes', async () => {
		const transcript = longSession();
		const {reader, rows, marked} = await open(transcript, {startAt: offsetOf(transcript, 'Answer 20.')});
		const before = rows();
		reader.toggleTools();
		reader.toggleThinking();
		expect(rows().indexOf(marked())).toBe(before.findIndex(row => row.startsWith('▌ Answer 20.')));
		expect(rows().join('\n')).toContain('beacon 20.');
		reader.toggleTools();
		reader.toggleThinking();
		expect(marked(30, 12)).toContain('Answer 20.');
		expect(rows()).toEqual(before);
	});

	test('a call opens into view, and folds again from deep inside it', async () => {
		const {reader, screen, marked} = await open(longSession());
		reader.moveCursor(-1);
		reader.expand();
		expect(screen()).toMatch(/▾ Bash step 39\.[^]*row 6\./);
		reader.scroll(10);
		expect(reader.fold()).toBe(true);
		expect(marked()).toContain('▸ Bash step 39.');
		expect(reader.fold()).toBe(false);
	});

	test('rewound turns open from their label and fold from inside', async () => {
		const {reader, screen} = await open(newTranscript().prompt('One', {uuid: 'a'}).prompt('Two').reply('Dead end').prompt('Three', {parentUuid: 'a'}));
		expect(screen()).not.toContain('Dead end');
		reader.moveCursor(-1);
		reader.expand();
		expect(screen(60, 30)).toContain('┆ Dead end');
		reader.moveCursor(1);
		reader.fold();
		expect(screen()).toContain('▌ ▸ Rewound from “Two”');
	});

	test('whatever is pressed at whatever size, the view fits and has a current item', async () => {
		const transcript = longSession(4).prompt(numbered('数据', 30), {uuid: 'a'}).prompt('Gone').prompt('Kept', {parentUuid: 'a'});
		const action = fc.constantFrom('scroll', 'moveCursor', 'toPrompt', 'toStart', 'toEnd', 'expand', 'fold', 'toggleTools', 'findNext');
		const step = fc.tuple(action, fc.constantFrom(1, -1), fc.integer({min: 10, max: 90}), fc.integer({min: 3, max: 30}));
		await fc.assert(fc.asyncProperty(fc.array(step, {maxLength: 20}), async steps => {
			const {reader} = await open(transcript, {highlighter: finding('beacon|Gone')});
			for (const [method, direction, width, height] of steps) {
				await reader[method](direction);
				const {lines} = reader.view(width, height);
				expect(lines).toHaveLength(height);
				expect(Math.max(...lines.map(line => lineWidth(line)))).toBeLessThanOrEqual(width);
				expect(lines.some(line => /^[▌❯]/.test(plainText(line)))).toBe(true);
			}
		}), {numRuns: 40});
	});
});

describe('searching', () => {
	test('opens at a match deep in folded output', async () => {
		const transcript = longSession();
		const {rows} = await open(transcript, {startAt: offsetOf(transcript, 'beacon 7.'), highlighter: finding('beacon')});
		expect(rows()).toContain('❯ │ beacon 7.');
	});

	test('thinking is hidden until it is asked for, or holds a match', async () => {
		const {reader, screen} = await open(longSession(3));
		expect(screen(60, 60)).not.toContain('Thinking');
		reader.toggleThinking();
		expect(screen(60, 60).match(/Thought/g)).toHaveLength(3);
		reader.toggleThinking();
		reader.search(finding('Thought 1'));
		await reader.findNext(1);
		expect(screen(60, 60).match(/.*Thought.*/g)).toEqual(['❯ │ Thought 1.']);
	});

	test('goes to a match that was written a moment ago', async () => {
		const transcript = longSession(3);
		const {reader, rows} = await open(transcript);
		transcript.reply('A late albatross').save();
		reader.search(finding('albatross'));
		await reader.findNext(1);
		expect(rows()).toContain('❯ A late albatross');
	});

	test('opens at a match in a rewound turn', async () => {
		const transcript = newTranscript().prompt('One', {uuid: 'a'}).prompt('Two').reply('Dead end').prompt('Three', {parentUuid: 'a'});
		const {rows} = await open(transcript, {startAt: offsetOf(transcript, 'Dead end'), highlighter: finding('Dead')});
		expect(rows()).toContain('❯ ┆ Dead end');
	});

	test('goes from match to match in both directions, round the ends', async () => {
		const {reader, rows} = await open(longSession(3));
		reader.toStart();
		reader.search(finding(String.raw`beacon|row 3\.`));
		const hits = [];
		for (const direction of [1, 1, 1, -1, -1, -1, 1]) {
			await reader.findNext(direction);
			hits.push(rows().find(row => row.startsWith('❯')).slice(4));
		}

		expect(hits).toEqual(['row 3.', 'beacon 0.', 'row 3.', 'beacon 0.', 'row 3.', 'beacon 2.', 'row 3.']);
	});

	test('a search with no match leaves the view alone', async () => {
		const {reader, rows} = await open(longSession(3));
		const before = rows();
		reader.search(finding('absent'));
		expect(await reader.findNext(1)).toBe('none');
		expect(rows()).toEqual(before);
	});

	test('a newer search cancels one under way', async () => {
		const {reader, screen} = await open(longSession());
		reader.search(finding('beacon 3'));
		const found = reader.findNext(1);
		expect(reader.view(60, 12).isSearching).toBe(true);
		reader.search(undefined);
		expect(await found).toBe('cancelled');
		expect(screen()).toContain('Answer 39.');
	});

	test('finds a match in saved output', async () => {
		const transcript = newTranscript().tool('Bash', {}, '<persisted-output>\nFull output saved to: /gone/tool-results/a.txt\n</persisted-output>');
		transcript.home.write(transcript.path.replace('.jsonl', '/tool-results/a.txt'), numbered('saved', 5000));
		const {reader, rows} = await open(transcript, {highlighter: finding('saved 4321')});
		await reader.findNext(1);
		expect(rows()).toContain('❯ │ saved 4321.');
	});

	test('a 15 MB line is shortened with a note, yet searched and copied whole', async () => {
		const half = 'filler text '.repeat(625_000);
		const {reader, screen} = await open(newTranscript().reply(`${half}needle ${half}end`));
		expect(screen(100, 200)).toContain('[Shortened, 15 MB left out');
		reader.search(finding('needle'));
		await reader.findNext(1);
		expect(screen()).toMatch(/❯ .*needle/);
		expect(reader.selectedItem().text).toHaveLength((half.length * 2) + 10);
	});
});

describe('a live session', () => {
	test('is followed at the end, and left alone elsewhere', async () => {
		const transcript = longSession(5);
		const {reader, screen, marked} = await open(transcript);
		expect(reader.poll()).toBe(false);
		transcript.reply('Fresh').save();
		expect(reader.poll()).toBe(true);
		expect(marked()).toBe('▌ Fresh');
		reader.scroll(-3);
		const before = screen();
		transcript.reply('Fresher').save();
		reader.poll();
		expect(screen()).toBe(before);
	});

	test('a half-written line shows once it is whole, and a call gets its result', async () => {
		const transcript = newTranscript().tool('Bash', {command: 'make'}, 'built');
		const {reader, screen} = await open(transcript);
		const whole = fs.readFileSync(transcript.path);
		fs.truncateSync(transcript.path, whole.length - 20);
		reader.poll();
		expect(screen()).toContain('○ no result');
		fs.appendFileSync(transcript.path, whole.subarray(-20));
		reader.poll();
		expect(screen()).toContain('✓ built');
	});

	test('is followed to another project’s folder, and says when it is gone', async () => {
		const transcript = newTranscript().prompt('One');
		const {reader, screen} = await open(transcript);
		const moved = path.join(transcript.home.claudeDir, 'projects/-other', path.basename(transcript.path));
		fs.mkdirSync(path.dirname(moved));
		fs.renameSync(transcript.path, moved);
		Object.assign(transcript, {path: moved}).reply('Moved').save();
		reader.poll();
		expect(screen()).toContain('Moved');
		fs.rmSync(moved);
		reader.poll();
		expect(screen()).toBe('The transcript cannot be read: it does not exist.');
	});

	test('asks to be drawn again when a language has loaded', async () => {
		const transcript = newTranscript().prompt('Go');
		const {reader} = await open(transcript, {hasColour: true});
		transcript.reply('```lua\nlocal a\n```').save();
		reader.poll();
		const keyword = () => reader.view(60, 12).lines.flat().find(({text}) => text === 'local');
		expect(keyword()).toBeUndefined();
		await reader.view(60, 12).loading;
		expect(keyword().style.colour).toBe('blue');
	});
});

describe('subagents', () => {
	test('a run opens from its call while it is still going, and speaks by its type', async () => {
		const transcript = newTranscript().reply({type: 'tool_use', id: 'call', name: 'Agent', input: {}});
		const run = transcript.run('Explore', {toolUseId: 'call', description: 'Look'}).prompt('Look around').reply('Found it').save();
		const {reader} = await open(transcript);
		expect(reader.selectedRun()).toEqual({path: run.path, agent: 'Explore', description: 'Look'});
		const {screen} = await open(run);
		expect(screen()).toMatch(/Task .*\n.*Look around[^]*Explore .*\n.*Found it/);
	});

	test.each(['agent-a1.jsonl', 'ID/subagents/agent-a1.jsonl', 'ID/subagents/workflows/w/agent-a1.jsonl'])('an older run at %s is found by the result’s agent id', async name => {
		const transcript = newTranscript().tool('Task', {subagent_type: 'Plan'}, 'Done', {toolUseResult: {agentId: 'a1'}});
		const file = transcript.home.write(path.join(path.dirname(transcript.path), name.replace('ID', transcript.id)), '');
		const {reader} = await open(transcript);
		expect(reader.selectedRun()).toMatchObject({path: file, agent: 'Plan'});
	});
});
