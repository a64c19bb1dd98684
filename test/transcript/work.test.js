import fs from 'node:fs';
import {expect, test} from 'vitest';
import {findTranscripts} from '../../source/claude/layout.js';
import {getInheritedCost} from '../../source/transcript/cost.js';
import {summarize} from '../../source/transcript/summarize.js';
import {firingSchedules} from '../../source/transcript/summary.js';
import {fixtures} from '../helpers/home.js';
import {newTranscript, summarizeByLine, summaryOf} from './helpers.js';

const fleet = Object.entries(JSON.parse(fs.readFileSync(`${fixtures}/recorded-fleet/expected.json`, 'utf8'))).map(([id, facts]) => ({id, ...facts}));
const fileOf = id => findTranscripts(`${fixtures}/recorded-fleet/projects`, id)[0];
const call = (name, input, id = name) => ({
	type: 'tool_use', id, name, input,
});

test.each(fleet)('$scenario stands where it was left', expected => {
	const summary = summarize(fileOf(expected.id));
	const {tool, text, teammate} = expected.pending ?? {};
	const failure = /^failed-(.*)/.exec(expected.state)?.[1];
	expect(summary.firstPrompt).toBe(expected.firstPrompt);
	expect(summary.prompts).toBe(expected.typedPrompts ?? summary.prompts);
	expect(summary.failure).toBe(failure);
	expect(summary.ending === 'failed').toBe(failure !== undefined);
	expect(summary.ending === 'answered').toBe(expected.state.startsWith('finished') || teammate !== undefined);
	if (failure !== 'budget') {
		expect(summary.pending).toEqual(tool && !teammate ? {tool, text} : undefined);
	}

	expect(summary.denied ?? 0).toBe(expected.reported?.deniedTools?.length ?? 0);
	expect(summary.recap).toBe(expected.recap);
	expect(summary.contextTokens).toBe(expected.lastContextTokens);
	expect(summary.backgroundShells).toEqual(expected.backgroundShells);
	expect(firingSchedules(summary, summary.lastActiveAt)).toEqual(expected.crons ?? []);
	expect([summary.teamName, summary.teamMember]).toEqual([expected.team?.name ?? expected.teammate?.team, expected.teammate?.name]);
	expect(summary.tag).toBe(expected.tag);
	expect(summary.commits).toEqual(expected.commits?.filter(({quiet}) => !quiet).map(({sha}) => sha.slice(0, 7)));
	expect(getInheritedCost(summary, expected.forkOf && summarize(fileOf(expected.forkOf)))).toBe(expected.inheritedCostUSD);
	expect(summary.uncountedResponses).toBeUndefined();
	expect(summarizeByLine(fileOf(expected.id), expected.id).summary).toEqual(summary);
});

test('what a fork inherited is unknown once its parent is gone', () => {
	expect(getInheritedCost(summarize(fileOf(fleet.find(({forkOf}) => forkOf).id)), undefined)).toBeUndefined();
});

test('a fork of a session that had recorded no cost inherits none', () => {
	const parent = newTranscript().prompt('Go').reply('Done').record({type: 'cost-state', totalCostUSD: 1, startTime: 1});
	const fork = newTranscript().prompt('Go').reply('Done', {requestSessionId: parent.id}).prompt('More').reply('Done')
		.record({type: 'cost-state', totalCostUSD: 2, startTime: 2});
	expect(getInheritedCost(summaryOf(fork), summaryOf(parent))).toBe(0);
});

test('the first open call is pending, until it is answered or the user moves on', () => {
	const transcript = newTranscript().prompt('Go').reply(call('Bash', {command: 'make\n  all'})).reply(call('Edit', {file_path: '/a.js'}));
	expect(summaryOf(transcript).pending).toEqual({tool: 'Bash', text: 'make all'});
	expect(summaryOf(transcript.prompt([{type: 'tool_result', tool_use_id: 'Bash', content: 'ok'}])).pending).toEqual({tool: 'Edit', text: '/a.js'});
	expect(summaryOf(transcript.prompt('Never mind')).pending).toBeUndefined();
});

test('a failure and a recap last only until the next prompt', () => {
	const transcript = newTranscript().prompt('Go').reply('API Error: 500', {isApiErrorMessage: true}).message({type: 'system', subtype: 'away_summary', content: 'Stuck.'});
	expect(summaryOf(transcript)).toMatchObject({ending: 'failed', failure: 'api-error', recap: 'Stuck.'});
	expect(summaryOf(transcript.prompt('Again').reply('Done'))).toMatchObject({ending: 'answered', failure: undefined, recap: undefined});
});

test('a resumed run is over budget by what it spent itself', () => {
	const resumed = cost => newTranscript().prompt('Go').reply('Done').leave(5).prompt('More')
		.message({type: 'attachment', attachment: {type: 'budget_usd', used: 0, total: 1}}).reply(call('Bash', {})).leave(cost);
	expect([5.5, 6.1].map(cost => summaryOf(resumed(cost)).failure)).toEqual([undefined, 'budget']);
});

test('straight after a compaction, the context is what it left', () => {
	const transcript = newTranscript().prompt('Go').reply('Done').save();
	const {size} = fs.statSync(transcript.path);
	transcript.message({type: 'system', subtype: 'compact_boundary', compactMetadata: {postTokens: 40}});
	expect(summaryOf(transcript)).toMatchObject({contextTokens: 40, compactedAt: size});
});

const ended = '<task-notification><task-id>b1</task-id><status>killed</status></task-notification>';

test.each([
	['a notification', transcript => transcript.prompt(ended), undefined],
	['a notification that was only queued', transcript => transcript.record({type: 'queue-operation', operation: 'enqueue', content: ended}), undefined],
	['a call that stops it', transcript => transcript.tool('TaskStop', {task_id: 'b1'}, 'Stopped'), undefined],
	['a report that it finished', transcript => transcript.tool('TaskOutput', {task_id: 'b1'}, '<retrieval_status>success</retrieval_status><status>completed</status>'), undefined],
	['a report that it runs', transcript => transcript.tool('TaskOutput', {task_id: 'b1'}, '<retrieval_status>timeout</retrieval_status><status>running</status>'), ['npm run dev']],
	['the end of another', transcript => transcript.prompt(ended.replace('b1', 'b2')), ['npm run dev']],
])('a background shell, after %s', (_, add, shells) => {
	const transcript = newTranscript().tool('Bash', {command: 'npm run dev'}, 'Running', {toolUseResult: {backgroundTaskId: 'b1'}});
	expect(summaryOf(add(transcript)).backgroundShells).toEqual(shells);
});

test('a schedule fires until it is deleted, expires or has had its one time', () => {
	const transcript = newTranscript({time: 0});
	for (const toolUseResult of [{id: 'deleted'}, {id: 'daily', recurring: true, maxAgeMs: 90_000}, {id: 'once', recurring: false, nextFireAt: 50_000}]) {
		transcript.tool('CronCreate', {cron: '0 9 * * *', prompt: toolUseResult.id}, 'Scheduled', {toolUseResult});
	}

	const summary = summaryOf(transcript.tool('CronDelete', {id: 'deleted'}, 'Cancelled'));
	expect([20_000, 60_000, 100_000].map(now => firingSchedules(summary, now).map(({prompt}) => prompt))).toEqual([['daily', 'once'], ['daily'], []]);
});

test('the last checklist holds', () => {
	const write = (transcript, todos) => transcript.tool('TodoWrite', {todos}, 'ok');
	const transcript = write(newTranscript(), [{content: 'Pick\na font', status: 'completed'}, {content: 'Draw', status: 'in_progress'}, {content: 'Print', status: 'pending'}]);
	expect(summaryOf(transcript).todos).toEqual([{subject: 'Pick a font', status: 'completed'}, {subject: 'Draw', status: 'in_progress'}, {subject: 'Print', status: 'pending'}]);
	expect(summaryOf(write(transcript, [])).todos).toBeUndefined();
});

test('older releases give commits, pull requests and refusals only in words', () => {
	const transcript = newTranscript().prompt('See https://git.example.com/shop/api/pull/7/files.')
		.tool('Bash', {command: 'git commit -m Round'}, '[main (root-commit) 1a2b3c4] Round\n 1 file changed')
		.tool('Read', {file_path: '/notes'}, '[main 9999999] Quoted https://git.example.com/shop/api/pull/9')
		.tool('Bash', {command: 'gh pr create --fill'}, 'https://git.example.com/shop/api/pull/8')
		.tool('Bash', {command: 'rm x'}, 'The user doesn\'t want to proceed with this tool use.', {isError: true})
		.tool('Write', {file_path: '/x'}, 'Claude requested permissions to write to /x, but you haven\'t granted it yet.', {isError: true})
		.tool('Bash', {command: './x'}, 'Exit code 126\npermission denied', {isError: true});
	expect(summaryOf(transcript)).toMatchObject({
		commits: ['1a2b3c4'], denied: 2, linkedPullRequests: [7, 8].map(number => `https://git.example.com/shop/api/pull/${number}`),
	});
});

test('an empty tag clears the one before', () => {
	expect(summaryOf(newTranscript().record({type: 'tag', tag: 'billing'}).record({type: 'tag', tag: ''})).tag).toBeUndefined();
});

test('a time far in the future is not activity', () => {
	const transcript = newTranscript({time: 0}).prompt('Go').reply('Done', {timestamp: '2999-01-01T00:00:00Z'});
	expect(summaryOf(transcript).lastActiveAt).toBe(1000);
});

test.each([[['claude-desktop', 'cli'], true], [['cli', 'local-agent'], true], [['cli', 'claude-desktop', 'cli'], undefined]])('written by %j, it is the desktop’s: %s', (writers, isDesktop) => {
	const transcript = newTranscript();
	for (const entrypoint of writers) {
		transcript.prompt('Go', {entrypoint});
	}

	expect(summaryOf(transcript).isDesktop).toBe(isDesktop);
});

test('a note counts as read once the call has succeeded', () => {
	const transcript = newTranscript().tool('Read', {file_path: '/brain/a.md'}, 'ok').tool('Read', {file_path: '/brain/b.md'}, 'Gone', {isError: true})
		.tool('Read', {file_path: '/src/c.js'}, 'ok').save();
	expect(summarizeByLine(transcript.path, transcript.id).reads).toMatchObject([{path: '/brain/a.md', start: 0, origin: transcript.id}]);
});
