import {expect, test} from 'vitest';
import {isPrompt} from '../../source/claude/records/slash-commands.js';
import {readOutline} from '../../source/transcript/outline.js';
import {getTitle} from '../../source/transcript/summary.js';
import {itemsOf, newTranscript, outline, reported, summaryOf} from './helpers.js';

const senders = transcript => itemsOf(transcript).filter(({from}) => from).map(({from, text}) => [from, text]);
const command = (name, args) => `<command-name>${name}</command-name><command-message>x</command-message><command-args>${args}</command-args>`;

test('messages from a session, a schedule and a channel have their senders, and are not prompts', () => {
	const transcript = reported('meta-prompts-vanish');
	expect(senders(transcript)).toEqual([
		['barn', 'Please switch the greenhouse fan off.'], ['schedule', 'Check the frost gauge'], ['wren on plugin:chat:chat', 'Is the heater on?'],
	]);
	expect(summaryOf(transcript).prompts).toBe(0);
});

test('teammates are not the user, and a teammate goes by its brief', () => {
	const [lead, teammate] = [1, 2].map(number => reported('teammate-messages', number));
	expect(senders(lead)).toEqual([['picker', 'picker is idle'], ['picker', 'picker is idle'], ['picker', 'There are 41 crates.']]);
	expect([lead, teammate].map(transcript => summaryOf(transcript)).map(summary => [getTitle(summary), summary.prompts, summary.teamName, summary.teamMember])).toEqual([
		['Form a team to count the crates', 1, 'harvest', undefined],
		['Count the crates in the north shed.', 0, 'harvest', 'picker'],
	]);
});

test('notifications and commands that only passed through the queue are not prompts', () => {
	expect(outline(reported('queue-phantom-prompts'))).toEqual(['prompt: Check the pumps with a helper', 'reply: The pumps are fine.']);
});

test.each([
	['<build-event id="1">Red</build-event>', {}, 'message: Red', 0],
	['<build-event id="1">Red</build-event>', {origin: {kind: 'human'}}, 'prompt: <build-event id="1">Red</build-event>', 1],
	['<my-button>Go</my-button> is not drawn', {}, 'prompt: <my-button>Go</my-button> is not drawn', 1],
	['<div>Go</div>', {}, 'prompt: <div>Go</div>', 1],
	['Wrap up', {origin: {kind: 'coordinator'}}, 'message: Wrap up', 0],
	['Unknown slash command: reveiw', {}, 'output: Unknown slash command: reveiw', 0],
	['Unknown skill: reveiw', {}, 'output: Unknown skill: reveiw', 0],
	['/reveiw', {}, 'command: /reveiw', 0],
	['/tmp is full', {}, 'prompt: /tmp is full', 1],
	[command('/goal', 'make the tests pass'), {}, 'command: /goal make the tests pass', 1],
	[command('/goal', 'clear'), {}, 'command: /goal clear', 0],
	[command('/model', 'opus'), {}, 'command: /model opus', 0],
])('%s with %j is %s', (text, fields, shown, prompts) => {
	const transcript = newTranscript().prompt(text, fields);
	expect([outline(transcript), summaryOf(transcript).prompts]).toEqual([[shown], prompts]);
});

test('in the history too, a built-in command that carries the task is a prompt', () => {
	expect(['/plan split the cart', '/plan', '/plan open'].map(typed => isPrompt(typed))).toEqual([true, false, false]);
});

test('a message that arrives mid-turn is shown once', () => {
	const transcript = newTranscript().record({type: 'queue-operation', operation: 'enqueue', content: 'Check'}).record({type: 'queue-operation', operation: 'remove'})
		.message({type: 'attachment', attachment: {type: 'queued_command', prompt: 'Check', origin: {kind: 'peer', name: 'barn'}}});
	expect(outline(transcript)).toEqual(['message: Check']);
});

test('answers and comments on refusals are the user’s words, but start no turn', () => {
	const transcript = reported('typed-text-in-tool-results');
	expect(outline(transcript).slice(1, -1)).toEqual([
		'call: AskUserQuestion', 'prompt: neither, keep them in the quince ledger', 'call: Bash', 'prompt: leave the old quince file alone',
	]);
	expect(summaryOf(transcript)).toMatchObject({prompts: 1, denied: 1});
});

test.each([
	['User has answered your questions: "Which?"="The "old" one", "When?"="Now". You can now continue.', false, ['prompt: The "old" one\nNow']],
	['The user doesn\'t want to proceed. STOP what you are doing.', true, []],
	['The user doesn\'t want to proceed, the user said:\nThe user wants to clarify these questions.\n- "Which?"\n  Answer: Red', true, ['prompt: Red']],
])('of the result %j, only what was typed is the user’s', (output, isError, said) => {
	expect(outline(newTranscript().tool('AskUserQuestion', {}, output, {isError})).slice(1)).toEqual(said);
});

test('the outline has what began each turn, at its address', () => {
	const transcript = newTranscript().prompt('Plan\nthe row').reply('A', {uuid: 'a'}).prompt('Undone').prompt(command('/model', 'opus'), {parentUuid: 'a'})
		.prompt('<bash-input>ls</bash-input>').tool('Bash', {}, 'The user doesn\'t want to, the user said: no', {isError: true})
		.prompt('<teammate-message teammate_id="nell">Done</teammate-message>');
	const rows = readOutline(transcript.path, summaryOf(transcript));
	expect(rows.map(({text, from, isRewound}) => [text, from, isRewound])).toEqual([
		['Plan the row', undefined, false], ['Undone', undefined, true], ['! ls', undefined, false], ['Done', 'nell', false],
	]);
	const items = itemsOf(transcript);
	expect(rows.map(({key, at}) => items.find(item => item.key === key && String(item.start) === at).text)).toEqual(['Plan\nthe row', 'Undone', 'ls', 'Done']);
});
