import {randomUUID} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {describeAgent} from '../../source/memory/detail.js';
import {Transcript} from '../helpers/transcript.js';
import {
	definition, homeWith, recordedHome, withAgents,
} from './setting.js';

const note = 'work/app/.claude/agent-memory/a/note.md';

async function writersOf(home) {
	const [{notes}] = await home.json(['agents']);
	return notes[0].writtenBy;
}

test('each recorded note names the sessions that wrote it', async () => {
	const home = await recordedHome();
	const rows = await home.json(['agents']);
	const writers = rows.flatMap(row => row.notes).map(({path: file, writtenBy}) => [path.basename(file), writtenBy.map(id => id.slice(0, 8))]);
	expect(Object.fromEntries(writers)).toEqual({
		'project_webhook_nulls.md': ['7792992b', 'cda931b6'],
		'feedback_small_prs.md': ['cda931b6'],
		'project_rounding.md': ['f9caade7'],
		'feedback_no_jquery.md': ['b249e96e'],
		'user_tone.md': ['b249e96e'],
		'feedback_headings.md': ['dcbb3bb6'],
		'project_local_port.md': ['cda931b6'],
		'reference_schema_board.md': ['0fc222c4'],
		'project_deploy_freeze.md': ['7792992b'],
	});
});

test('a writer leads to the very record of its write', async () => {
	const home = await recordedHome();
	const details = await withAgents(home, ({configReader, agents}) => Promise.all(agents.map(agent => describeAgent(configReader, agent))));
	const writes = details.flatMap(detail => detail.notes).flatMap(({path, writers}) => writers.map(({location}) => ({path, location})));
	expect(writes).toHaveLength(10);
	for (const {path, location} of writes) {
		const record = JSON.parse(fs.readFileSync(location.path).subarray(location.start).toString().split('\n')[0]);
		expect(record.message.content).toContainEqual(expect.objectContaining({input: expect.objectContaining({file_path: path})}));
	}
});

test('runs say whether they saved, and a refused write is no save', async () => {
	const home = await recordedHome();
	const runsOf = async name => {
		const [{recentRuns}] = await home.json(['memory', name]);
		return recentRuns.map(run => [run.sessionId.slice(0, 8), run.saved]);
	};

	expect(await runsOf('security-auditor')).toEqual([['0fc222c4', 0]]);
	expect(await runsOf('docs-writer')).toEqual([['dcbb3bb6', 2], ['b249e96e', 2]]);
});

test.each([
	['says where its records came from', (record, id) => ({...record, sessionId: id, forkedFrom: {sessionId: record.sessionId, messageUuid: record.uuid}})],
	['only copies them', (record, id) => ({...record, sessionId: id})],
])('a fork that %s gets no credit', async (_, copy) => {
	const home = homeWith({[note]: 'x'});
	const original = new Transcript(home).prompt('Save').tool('Write', {file_path: home.at(note), content: 'x'}, 'ok').save();
	const fork = new Transcript(home, {time: original.time});
	fork.records = original.records.map(record => copy(record, fork.id));
	fork.prompt('Carry on').reply('Yes.').save();
	expect(await writersOf(home)).toEqual([original.id]);
});

test('a failed write and a read are no evidence, and the page says why the writer is unknown', async () => {
	const home = homeWith({[note]: 'x'});
	new Transcript(home).prompt('Save').tool('Write', {file_path: home.at(note), content: 'x'}, 'denied', {isError: true}).tool('Read', {file_path: home.at(note)}, 'x').save();
	expect(await writersOf(home)).toEqual([]);

	const {stdout} = await home.run(['memory', 'a']);
	expect(stdout).toMatch(/writer unknown[^]*by hand/);
});

test('a note names its own origin after the transcript has gone', async () => {
	const id = randomUUID();
	const home = homeWith({'.claude/projects/-gone/memory/note.md': `---\nname: n\nmetadata:\n  originSessionId: ${id}\n  type: user\n---\nx`});
	expect(await writersOf(home)).toEqual([id]);

	const {stdout} = await home.run(['memory', 'main']);
	expect(stdout).toContain(`by ${id.slice(0, 8)} (transcript deleted)`);
});

test('a note says how often it was read and when last, or that it never was', async () => {
	const unread = note.replace('note.md', 'unread.md');
	const home = homeWith({[note]: 'x', [unread]: 'y'});
	const session = new Transcript(home).prompt('Look').tool('Read', {file_path: home.at(note)}, '1\tx')
		.tool('Read', {file_path: home.at(unread)}, 'denied', {isError: true}).save();
	const run = session.run('a').prompt('Look').tool('Read', {file_path: home.at(note)}, '1\tx').save();
	const fork = new Transcript(home, {time: run.time});
	fork.records = session.records.map(record => ({...record, sessionId: fork.id}));
	fork.prompt('Carry on').save();

	const [{notes}] = await home.json(['agents']);
	expect(notes).toMatchObject([{reads: 2, lastReadAt: run.records[1].timestamp}, {reads: 0, lastReadAt: null}]);

	const {stdout} = await home.run(['memory', 'a']);
	expect(stdout).toMatch(/2 · 1 never read[^]*read 2 times, last \d+m ago[^]*unread\.md[^]*never read/);
});

test('a run is credited to the agent that its Task call or its teammate’s definition names', async () => {
	const home = homeWith({'.claude/agents/taster.md': definition('taster')});
	const session = new Transcript(home).prompt('Delegate')
		.tool('Task', {subagent_type: 'taster', description: 'Taste batch'}, 'Dry.', {toolUseResult: {agentId: 'a1'}}).save();
	const old = session.run(undefined, {agentId: 'a1'}).prompt('Taste').reply('Dry.').save();
	fs.rmSync(old.path.replace('.jsonl', '.meta.json'));
	session.time += 60_000;
	session.run('nell', {taskKind: 'in_process_teammate', customAgentType: 'taster', description: 'As a teammate'}).prompt('Taste').save();

	const [{recentRuns}] = await home.json(['memory', 'taster']);
	expect(recentRuns.map(run => run.title)).toEqual(['As a teammate', 'Taste batch']);
});
