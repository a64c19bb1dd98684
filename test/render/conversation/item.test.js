import {expect, test} from 'vitest';
import {copyPart, copyWhole, findableText} from '../../../source/render/conversation/item-text.js';
import {renderItem} from '../../../source/render/conversation/item.js';
import {withLibraries} from '../../../source/render/conversation/libraries.js';
import {sessionFactLines, runFactLines} from '../../../source/render/conversation/session-facts.js';
import {plainText} from '../../../source/render/text/line.js';
import {itemsOf, newTranscript, reported, summaryOf} from '../../transcript/helpers.js';

const look = {width: 100, hasColour: false, now: 0, cwd: '/app'};

async function drawn(transcript, isOpen = false) {
	const items = itemsOf(transcript);
	const lines = await withLibraries(() => items.flatMap((item, index) => renderItem(item, items[index - 1], isOpen, look).lines));
	return lines.map(line => plainText(line).replace(/ {2}\d{4}-\S+ \d\d:\d\d/, '').replace(/[ ─]+$/, '')).filter(Boolean);
}

test('an update names its task, however many calls ago that was created', async () => {
	const transcript = newTranscript().prompt('Go');
	const update = input => transcript.tool('TaskUpdate', input, 'Updated');
	transcript.tool('TaskCreate', {subject: 'Pick a font'}, 'Task #1 created successfully: Pick a font');
	transcript.tool('TaskCreate', {subject: 'Draw'}, 'Task #12 created successfully: Draw');
	for (let count = 0; count < 200; count++) {
		transcript.tool('Bash', {command: 'ls'}, 'a');
	}

	update({taskId: '1', status: 'in_progress'});
	update({taskId: '12', subject: 'Draw the label'});
	update({taskId: '12', addBlockedBy: ['1', '3']});
	update({taskId: '3', status: 'completed'});
	const rows = await drawn(transcript.save());
	expect(rows.slice(-4)).toEqual([
		'▸ TaskUpdate #1 in progress: Pick a font  ✓',
		'▸ TaskUpdate #12: Draw the label  ✓',
		'▸ TaskUpdate #12 waits for #1, #3: Draw the label  ✓',
		'▸ TaskUpdate #3 completed  ✓',
	]);
});

test('a checklist and a plan are drawn as such, and wrappers meant for the model are gone', async () => {
	const transcript = reported('structured-tools-flattened');
	expect(await drawn(transcript)).toEqual([
		'You',
		'Plan the label printer',
		'Claude',
		'▸ TodoWrite 1 of 2 done  ✓',
		'  ✓ Pick a font',
		'  ◐ Draw the label',
		'▸ ExitPlanMode  ✓ approved',
		'  Label printer',
		'  1. Pick a font',
		'  2. Draw',
		'▸ TaskUpdate #2 completed  ✓',
		'▸ TaskOutput b12  ✓ completed',
		'▸ Agent Explore: Find fonts  ✓ Two fonts.',
		'▸ Thinking: All steps are finished, so I can sum up.',
		'The printer works.',
	]);
	const opened = await drawn(transcript, true);
	expect(opened).toContain('│ 12 labels drawn');
	expect(opened.join('\n')).not.toMatch(/<|activeForm|agentId/);
});

test('a question has its options, and the answer is the user’s', async () => {
	const rows = await drawn(reported('typed-text-in-tool-results'));
	expect(rows.slice(3, 9)).toEqual([
		'▸ AskUserQuestion  ✓',
		'  Which store should hold the crates?',
		'  • SQLite: One file',
		'  • Postgres: A server',
		'You  in answer',
		'neither, keep them in the quince ledger',
	]);
});

test.each([
	['meta-prompts-vanish', ['From barn', 'From schedule']],
	['tool-reference-blocks', ['[soil.pdf, application/pdf, 9 B]', '▸ ToolSearch rain  ✓ mcp__weather__forecast']],
	['two-writers-one-file', ['From the web: order the trellis', 'You  did not see the turns just above, from another program']],
])('%s shows %j', async (name, rows) => {
	expect(await drawn(reported(name))).toEqual(expect.arrayContaining(rows));
});

test('blocks of unknown kinds leave a mark', async () => {
	const rows = await drawn(newTranscript().reply({type: 'hologram'}).tool('Scan', {}, [{type: 'audio'}]));
	expect(rows).toEqual(['● A block that cannot be shown: hologram', 'Claude', '▸ Scan  ✓ [audio]']);
});

test('an error and its retries are one line', async () => {
	expect(await drawn(reported('api-error-noise'))).toEqual(['You', 'Sum the harvest', '✗ API Error: 500 Internal server error (retried 7 times)']);
});

test('a progress line that was redrawn does not run together', async () => {
	expect(await drawn(newTranscript().prompt('<bash-stdout>1 of 2\r2 of 2\r\nDone</bash-stdout>'))).toEqual(['  1 of 2', '  2 of 2', '  Done']);
});

test('a count of output tokens that is only a placeholder is not shown', () => {
	const totals = name => runFactLines(summaryOf(reported(name)), 200, 0).map(line => plainText(line)).at(-1);
	expect(totals('output-tokens-placeholder')).toMatch(/3\.6k tokens in$/);
	expect(totals('two-writers-one-file')).toMatch(/3\.6k tokens in, 160 out$/);
});

test('a session that waits for the user is not said to be working', () => {
	const session = {...summaryOf(newTranscript().prompt('Go')), path: '/a.jsonl', process: {status: 'waiting'}};
	expect(plainText(sessionFactLines(session, 200, 0, {isRunning: true}).at(-1))).toMatch(/^▲ waiting/);
});

test('the command alone or the code is copied, and the rest on request', () => {
	const [call, reply, plain] = itemsOf(newTranscript().tool('Bash', {command: 'ls -l', description: 'List'}, 'a.js')
		.reply('Run:\n\n1. First\n   ```sh\n   make\n     all\n   ```\n\n````md\n```js\n````\nDone').reply('No code'));
	expect([call, reply, plain].map(item => copyPart(item))).toEqual([
		{what: 'the command', text: 'ls -l'}, {what: '2 code blocks', text: 'make\n  all\n\n```js'}, {what: 'the message', text: 'No code'},
	]);
	expect(copyWhole(call).text).toBe('ls -l\nList\na.js');
});

test.each(['Edit a.js', '+1 -1', 'new words'])('%j is on screen, so it can be found', text => {
	const [item] = itemsOf(newTranscript().tool('Edit', {file_path: '/app/a.js', old_string: 'old', new_string: 'new words'}, 'ok'));
	expect(findableText(item, '/app')).toContain(text);
});

test('a checklist that is written again shows what changed, and all of it when opened', async () => {
	const transcript = newTranscript();
	for (const statuses of [['in_progress', 'pending', 'pending'], ['completed', 'in_progress', 'pending'], ['completed', 'in_progress', 'pending']]) {
		transcript.tool('TodoWrite', {todos: statuses.map((status, index) => ({content: `Step ${index}`, status}))}, 'ok');
	}

	expect(await drawn(transcript)).toEqual([
		'Claude',
		'▸ TodoWrite 0 of 3 done  ✓',
		'  ◐ Step 0',
		'  ○ Step 1',
		'  ○ Step 2',
		'▸ TodoWrite 1 of 3 done  ✓',
		'  ✓ Step 0',
		'  ◐ Step 1',
		'▸ TodoWrite 1 of 3 done  ✓',
	]);
	const opened = await drawn(transcript, true);
	expect(opened.slice(-3)).toEqual(['│ ✓ Step 0', '│ ◐ Step 1', '│ ○ Step 2']);
});

test.each([
	['Grep', {pattern: 'a'}, 'Found 2 files\na.js\nb.js', 'Grep a  ✓ 2 files'],
	['Glob', {pattern: '*'}, '/app/a.js\n/app/b.js\n/app/c.js', 'Glob *  ✓ 3 files'],
	['Glob', {pattern: '*'}, 'No files found', 'Glob *  ✓ No files found'],
	['Bash', {command: 'make 2>&1 | tail'}, 'ok', 'Bash make | tail  ✓ ok'],
	['Bash', {command: 'git commit -m "$(cat <<\'EOF\'\nRound once\nEOF\n)"'}, 'ok', 'Bash git commit -m "Round once"  ✓ ok'],
])('the headline of %s %j says what matters', async (tool, input, output, headline) => {
	expect(await drawn(newTranscript().tool(tool, input, output))).toEqual(['Claude', `▸ ${headline}`]);
});

test('a call that was dropped because another failed is not shown as a failure', async () => {
	const transcript = newTranscript().tool('Read', {file_path: '/app/a.js'}, '<tool_use_error>Sibling tool call errored</tool_use_error>', {isError: true});
	expect(await drawn(transcript)).toEqual(['Claude', '▸ Read a.js  ○ skipped, as another call failed']);
});
