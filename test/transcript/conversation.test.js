import fs from 'node:fs';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {Conversation} from '../../source/transcript/conversation.js';
import {createHome} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';
import {itemsOf, newTranscript, outline, summaryOf} from './helpers.js';

const call = id => ({type: 'tool_use', id, name: 'Bash', input: {}});
const result = id => [{type: 'tool_result', tool_use_id: id, content: `from ${id}`}];

test('calls made at once each get their own result', () => {
	const transcript = newTranscript().reply(call('a')).reply(call('b')).reply(call('c')).prompt(result('b')).prompt(result('a'));
	expect(itemsOf(transcript).map(item => item.result?.text)).toEqual(['from a', 'from b', undefined]);
});

test('a result whose call is missing stands alone', () => {
	expect(outline(newTranscript().prompt(result('lost')))).toEqual(['result: from lost']);
});

test('every message is met once, forwards and backwards, wherever lines fall among the pages', () => {
	const home = createHome();
	const length = fc.oneof(fc.nat(300), fc.integer({min: 65_100, max: 65_400}), fc.nat(150_000));
	fc.assert(fc.property(fc.array(fc.tuple(length, fc.nat(5)), {maxLength: 12}), fc.boolean(), (turns, isFolded) => {
		const transcript = new Transcript(home);
		for (const [index, [length, rewindBy]] of turns.entries()) {
			transcript.prompt(`${index} ${'x'.repeat(length)}.`, {uuid: `u${index}`, ...rewindBy > 3 && {parentUuid: `u${index - rewindBy + 2}`}});
		}

		const conversation = new Conversation(transcript.path, {summary: summaryOf(transcript), isFolded: () => isFolded});
		const forwards = [...conversation];
		const backwards = [];
		for (let item = conversation.previous(Number.POSITIVE_INFINITY); item; item = conversation.previous(item.key)) {
			backwards.unshift(item.key);
		}

		expect(backwards).toEqual(forwards.map(item => item.key));
		const live = itemsOf(transcript).filter(item => item.kind === 'prompt' && !item.isRewound);
		const numbers = items => items.filter(item => item.kind === 'prompt').map(item => Number.parseInt(item.text, 10));
		expect(numbers(forwards)).toEqual(isFolded ? numbers(live) : [...turns.keys()]);
	}), {numRuns: 60});
});

test('saved output is read from the session’s own folder, whatever path was recorded', () => {
	const transcript = newTranscript();
	const secret = transcript.home.write('secret.txt', 'secret');
	transcript.tool('Bash', {}, 'start', {toolUseResult: {persistedOutputPath: secret}}).save();
	const conversation = new Conversation(transcript.path);
	const [item] = conversation;
	expect(conversation.withSavedOutput(item).result.text).toBe('start');
	fs.mkdirSync(transcript.path.replace('.jsonl', '/tool-results'), {recursive: true});
	fs.writeFileSync(transcript.path.replace('.jsonl', '/tool-results/secret.txt'), 'whole');
	expect(conversation.withSavedOutput(item).result.text).toBe('whole');
});
