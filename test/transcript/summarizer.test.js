import {expect, test} from 'vitest';
import {findTranscripts} from '../../source/claude/layout.js';
import {summarize} from '../../source/transcript/summarize.js';
import {fixtures, recorded} from '../helpers/home.js';
import {newTranscript, outline, summarizeByLine, summaryOf, text} from './helpers.js';

const queue = (operation, content) => ({type: 'queue-operation', operation, content});
const notification = '<task-notification><summary>Done</summary></task-notification>';

test.each(recorded)('$scenario is summed up as it was recorded, in one go or a line at a time', ({id, kind, name, firstPrompt, forkOf, agent, apiError}) => {
	const [file] = findTranscripts(`${fixtures}/recorded-sessions/projects`, id);
	const summary = summarize(file);
	expect([summary.kind, summary.name ?? null, summary.forkOf, summary.agent]).toEqual([kind, name, forkOf, agent]);
	expect(summary.firstPrompt).toContain(firstPrompt.trim());
	expect(summary.ending).toBe(apiError ? 'failed' : 'answered');

	expect(summarizeByLine(file, id).summary).toEqual(summary);
});

test('tokens count once for each response, at its latest figure', () => {
	const line = output_tokens => ({type: 'assistant', message: {id: 'm', content: [text('a')], usage: {input_tokens: 7, cache_read_input_tokens: 3, output_tokens}}});
	expect(summaryOf(newTranscript().message(line(1)).message(line(50))).tokens).toEqual({input: 7, output: 50, cacheRead: 3, cacheWrite: 0});
});

test('a file counts as edited once, and not when the edit failed', () => {
	const transcript = newTranscript().tool('Write', {file_path: '/a/one.js'}, 'ok').tool('Edit', {file_path: '/a/one.js'}, 'ok')
		.tool('Edit', {file_path: '/a/failed.js'}, 'no', {isError: true}).tool('Read', {file_path: '/a/read.js'}, 'ok')
		.tool('MultiEdit', {file_path: String.raw`C:\a\two.js`}, 'ok');
	expect(summaryOf(transcript)).toMatchObject({filesEdited: 2, editedNames: ['two.js', 'one.js']});
});

test.each([
	['a prompt', transcript => transcript.prompt('More'), 'cut-off'],
	['a tool’s result', transcript => transcript.tool('Bash', {}, 'ok'), 'cut-off'],
	['an interruption', transcript => transcript.prompt('[Request interrupted by user]'), 'cut-off'],
	['an aborted reply', transcript => transcript.reply('Sta', {isAbortedMidStream: true}), 'cut-off'],
	['a local command', transcript => transcript.prompt('<command-name>/exit</command-name>'), 'answered'],
])('after an answer and then %s, the ending is as it should be', (_, add, ending) => {
	expect(summaryOf(add(newTranscript().prompt('Go').reply('Done'))).ending).toBe(ending);
});

test.each([
	['only as an attachment', transcript => transcript.message({type: 'attachment', attachment: {type: 'queued_command', commandMode: 'prompt', prompt: 'Also'}}), ['prompt: Also']],
	['only in the queue', transcript => transcript.record(queue('enqueue', 'Also')).record(queue('remove')), ['queued: Also']],
	['in the queue as blocks', transcript => transcript.record(queue('enqueue', [text('Also')])), ['queued: Also']],
	['queued and then sent', transcript => transcript.record(queue('enqueue', 'Also')).record(queue('dequeue')).prompt('Also'), ['prompt: Also']],
	['queued and then attached', transcript => transcript.record(queue('enqueue', 'Also')).record(queue('remove', 'Also'))
		.message({type: 'attachment', attachment: {type: 'queued_command', prompt: 'Also'}}), ['prompt: Also']],
	['queued behind a notification', transcript => transcript.record(queue('enqueue', notification)).record(queue('enqueue', 'Also')).record(queue('dequeue')), ['queued: Also']],
	['a command that carries a task', transcript => transcript.record(queue('enqueue', '/plan the rest')), ['queued: /plan the rest']],
	['taken back', transcript => transcript.record(queue('enqueue', 'Also')).record(queue('popAll')), []],
	['not a prompt', transcript => transcript.message({type: 'attachment', attachment: {type: 'queued_command', commandMode: 'task-notification', prompt: 'Also'}}), []],
])('what was sent mid-turn and is %s is shown and counted at most once', (_, add, shown) => {
	const transcript = add(newTranscript().prompt('Go'));
	expect(outline(transcript)).toEqual(['prompt: Go', ...shown]);
	expect(summaryOf(transcript).prompts).toBe(1 + shown.length);
});
