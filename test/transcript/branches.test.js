import {expect, test} from 'vitest';
import {newTranscript, outline, reported, summarizeByLine, summaryOf} from './helpers.js';

const twoTurns = () => newTranscript().prompt('One', {uuid: 'p1'}).reply('A', {uuid: 'r1'}).prompt('Two', {uuid: 'p2'}).reply('B', {uuid: 'r2'});
const rewound = transcript => outline(transcript).filter(row => row.startsWith('~'));

test('turns that a later prompt branched off before are rewound, under a label', () => {
	expect(outline(twoTurns().prompt('Three', {parentUuid: 'r1'}))).toEqual(['prompt: One', 'reply: A', 'rewound: Two', '~prompt: Two', '~reply: B', 'prompt: Three']);
});

test('a rewind is found through an attachment before the prompt', () => {
	expect(rewound(twoTurns().message({type: 'attachment', parentUuid: 'r1'}).prompt('Three'))).toEqual(['~prompt: Two', '~reply: B']);
});

test('a branch that was returned to is live, and the other is rewound', () => {
	expect(rewound(twoTurns().prompt('Three', {parentUuid: 'r1'}).prompt('Four', {parentUuid: 'r2'}))).toEqual(['~prompt: Three']);
});

test('a stray record with an old parent hides nothing', () => {
	expect(rewound(twoTurns().message({type: 'progress', parentUuid: 'r1'}).prompt('Three', {parentUuid: 'r2'}))).toEqual([]);
});

test.each([['never written', 'missing'], ['itself', 'p3'], ['absent', null]])('a parent that is %s hides nothing', (_, parentUuid) => {
	expect(outline(twoTurns().prompt('Three', {uuid: 'p3', parentUuid}))).toEqual(['prompt: One', 'reply: A', 'prompt: Two', 'reply: B', 'prompt: Three']);
});

test('records that name each other as parent are shown in file order', () => {
	expect(outline(newTranscript().prompt('A', {uuid: 'a', parentUuid: 'b'}).prompt('B', {uuid: 'b', parentUuid: 'a'}))).toEqual(['prompt: A', 'prompt: B']);
});

test('turns before a compaction stay', () => {
	expect(rewound(twoTurns().message({type: 'system', subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: 'r2'}).prompt('Three'))).toEqual([]);
});

test('history that was appended again is shown and counted once', () => {
	const transcript = twoTurns();
	transcript.records.push(...transcript.records);
	transcript.prompt('Three');
	expect(outline(transcript)).toEqual(['prompt: One', 'reply: A', 'prompt: Two', 'reply: B', 'prompt: Three']);
	expect(summaryOf(transcript)).toMatchObject({prompts: 3, tokens: {output: 20}});
});

test('turns that another program passed over were not rewound', () => {
	const transcript = reported('two-writers-one-file');
	expect(rewound(transcript)).toEqual([]);
	expect(summarizeByLine(transcript.path, transcript.id).summary).toEqual(summaryOf(transcript));
});

test('a shell command that hangs from the first record rewinds nothing, unlike one after a rewind', () => {
	const shell = parentUuid => twoTurns().prompt('<bash-input>ls</bash-input>', {parentUuid}).prompt('Three');
	expect([rewound(shell('p1')), rewound(shell('r1'))]).toEqual([[], ['~prompt: Two', '~reply: B']]);
});

test('a result that comes in after a prompt does not rewind it', () => {
	const transcript = newTranscript().prompt('One').reply({type: 'tool_use', id: 't', name: 'Bash'}, {uuid: 'call'}).prompt('Two')
		.prompt([{type: 'tool_result', tool_use_id: 't', content: 'ok'}], {parentUuid: 'call'}).prompt('Three');
	expect(rewound(transcript)).toEqual([]);
});
