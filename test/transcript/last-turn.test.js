import fs from 'node:fs';
import {describe, expect, test} from 'vitest';
import {newTranscript, outline, summarizeByLine, summaryOf, text} from './helpers.js';

const synthetic = (transcript, words, fields) =>
	transcript.message({type: 'assistant', message: {role: 'assistant', model: '<synthetic>', content: [text(words)]}, ...fields});

describe('Claude’s last words', () => {
	test.each([
		['Tests pass. Should I go on?', 'Should I go on?'],
		['**Shall I push `cart.js`?** Or I can wait.', 'Shall I push cart.js?'],
		['Which one?\n- the red\n- the blue', 'Which one?'],
		['Run this?\n\n```sh\nls\n\npwd\n```\n', 'Run this?'],
		['完成了。要继续吗？', '要继续吗？'],
		['Why did it fail? A typo.\n\nIt is fixed.', undefined],
		['It now uses `a ? b : c` and `ok?`', undefined],
		['See https://example.com/?page=2 for more.', undefined],
		['Done:\n```\nready?\n```', undefined],
	])('%j asks %j', (reply, question) => {
		expect(summaryOf(newTranscript().prompt('Go').reply(reply)).lastQuestion).toBe(question);
	});

	test('are plain text, cut at a word to 300 characters', () => {
		const {lastReply} = summaryOf(newTranscript().prompt('Go').reply(`${'walrus '.repeat(90)}\n## Next\n- See [the **log**](https://example.com).`));
		expect(lastReply).toMatch(/^…(?:walrus )+Next See the log\.$/);
		expect(lastReply.length).toBeGreaterThan(290);
		expect(lastReply.length).toBeLessThanOrEqual(300);
	});

	test('outlast a local command, ask nothing once Claude carries on, and go with the next prompt', () => {
		const transcript = newTranscript().prompt('Go').reply('Ready?');
		const turnEndedAt = transcript.time;
		transcript.prompt('<command-name>/cost</command-name>');
		expect(summaryOf(transcript)).toMatchObject({lastReply: 'Ready?', lastQuestion: 'Ready?', turnEndedAt});
		transcript.reply({type: 'tool_use', id: 't', name: 'PowerShell', input: {command: 'Get-Date'}});
		expect(summaryOf(transcript)).toMatchObject({lastReply: 'Ready?', lastQuestion: undefined, turnEndedAt: undefined, pending: {text: 'Get-Date'}});
		expect(summaryOf(transcript.prompt('Stop')).lastReply).toBeUndefined();
	});
});

test('a synthetic reply is shown unless it is filler', () => {
	const transcript = synthetic(synthetic(newTranscript().prompt('Go'), 'No response requested.'), 'The pull request was updated');
	expect(outline(transcript)).toEqual(['prompt: Go', 'reply: The pull request was updated']);
});

test('Claude Code’s note after a refusal is not the user’s words', () => {
	const refusal = 'The user doesn\'t want to proceed. To tell you how to proceed, the user said:\nuse pnpm';
	const advice = '\n\nNote: The user\'s next message may contain a correction or preference. Pay close attention.';
	expect(outline(newTranscript().tool('Bash', {command: 'npm i'}, refusal + advice, {isError: true}))).toEqual(['call: Bash', 'prompt: use pnpm']);
});

test('a workflow goes by its name, and not by its script', () => {
	const script = 'export const meta = {\n  name: \'review-pr\',\n  phases: [],\n};';
	const transcript = newTranscript().prompt('Go').reply({type: 'tool_use', id: 't', name: 'Workflow', input: {script}});
	expect(summaryOf(transcript).pending).toEqual({tool: 'Workflow', text: 'review-pr'});
});

test('zero bytes after an exit record mean that the session was not left in order', () => {
	const transcript = newTranscript().prompt('Go').reply('Done').leave();
	expect(summaryOf(transcript).exitedCleanly).toBe(true);
	fs.appendFileSync(transcript.path, Buffer.alloc(3000));
	expect(summaryOf(transcript).exitedCleanly).toBe(false);
	fs.appendFileSync(transcript.path, '\n');
	expect(summaryOf(transcript.leave()).exitedCleanly).toBe(true);
});

describe('before a resume', () => {
	const reject = (transcript, error) => synthetic(transcript.prompt('Again'), `API Error: 400 ${error}`, {isApiErrorMessage: true});
	const loseParent = (transcript, seconds) => Object.assign(transcript, {leaf: 'missing', time: transcript.time + (seconds * 1000)});
	const begun = () => newTranscript().prompt('Never touch the kiln').reply('Understood');

	test('turns that the API rejected alike are named, until one is answered', async () => {
		const transcript = reject(reject(reject(begun(), 'other'), 'messages.3: bad id'), 'messages.5: bad id').save();
		const warning = () => transcript.home.run(['resume', '--print', transcript.id]);
		expect(await warning()).toMatchObject({stderr: expect.stringMatching(/rejected the last 2 turns with “API Error: 400 messages\.5: bad id”.*\/rewind/)});
		transcript.prompt('Now?').reply('Yes').save();
		expect(await warning()).toMatchObject({stderr: expect.not.stringContaining('rejected')});
	});

	test('a missing message is named, with the command that prints what Claude will not see', async () => {
		const {home, id} = loseParent(begun(), 600).prompt('Tidy the schema').reply('Tidied').save();
		const {stderr} = await home.run(['resume', '--print', id]);
		const [, command] = /Claude will not see the turns before it\. `ccmuster (.*?)`/.exec(stderr);
		expect(await home.run(command.split(' '))).toMatchObject({
			stdout: expect.stringContaining('Never touch the kiln'), stderr: expect.stringContaining('Claude will not see'),
		});
	});

	test.each([
		['Claude Code bridges a gap of seconds', transcript => loseParent(transcript, 3).prompt('On')],
		['the conversation went on from before the stray record', transcript => {
			const {leaf} = transcript;
			Object.assign(loseParent(transcript, 600).reply('Stray'), {leaf}).prompt('On');
		}],
		['a compaction followed', transcript => loseParent(transcript, 600).prompt('On').message({type: 'system', subtype: 'compact_boundary'})],
		['the parent came later', transcript => loseParent(transcript, 600).prompt('On').reply('Late', {uuid: 'missing'})],
	])('nothing is lost where %s', (_, carryOn) => {
		const transcript = begun();
		carryOn(transcript);
		expect(summaryOf(transcript).brokenLinkAt).toBeUndefined();
		expect(summarizeByLine(transcript.path, transcript.id).summary.brokenLinkAt).toBeUndefined();
	});
});
