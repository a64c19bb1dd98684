import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {createHome, fixtures} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';
import {
	definition, give, homeWith, numbered,
} from './setting.js';

const expected = JSON.parse(fs.readFileSync(path.join(fixtures, 'recorded-fleet/expected.json'), 'utf8'));
const recordedRuns = Object.entries(expected).filter(([, facts]) => facts.agentRun).map(([id, facts]) => [facts.scenario, id, facts.agentRun]);
const idOf = scenario => recordedRuns.find(([name]) => name === scenario)[1];

const folder = '.claude/agent-memory/keeper';
const index = `${folder}/MEMORY.md`;
const keeperHome = files => homeWith({'.claude/agents/keeper.md': definition('keeper', 'memory: user'), ...files});

function asKeeper(home, text, files) {
	const session = new Transcript(home);
	session.record({type: 'agent-setting', agentSetting: 'keeper', sessionId: session.id}).prompt('Start');
	return give(session, {directory: home.at(folder), index: text, files}).reply('Ready.');
}

async function knew(home, name, session, ...args) {
	const [row, ...others] = await home.json(['memory', name, '--at', session, ...args]);
	expect(others).toEqual([]);
	return row;
}

test.each(recordedRuns)('%s is shown as given what the API was sent', async (_, id, run) => {
	const home = createHome().stage('recorded-fleet');
	const asGiven = ({agentIndex, instructions}) => ({
		index: agentIndex, instructions: Object.entries(instructions).map(([file, content]) => ({path: home.staged(file), content})),
	});
	const row = await knew(home, run.agent, id);
	expect(row.given).toEqual(asGiven(run.loadedAfterResume ?? run.loaded));
	expect(row.givenAtStart ?? row.given).toEqual(asGiven(run.loaded));
	expect([row.notesRead, row.notesWritten]).toEqual([run.notesRead, run.notesWritten]);
	expect(row.run === null).toBe(run.as === 'main');
});

test('the page gives the difference from today, and warns only of the session that keeps its index', async () => {
	const home = createHome().stage('recorded-fleet');
	const {added, removed} = expected[idOf('agent-second-run')].agentRun.changedByHandBefore;
	expect(await knew(home, 'schema-keeper', idOf('agent-main-thread-resumed'))).toMatchObject({staleIndex: true, since: {index: {added, removed}}});
	expect(await knew(home, 'schema-keeper', idOf('agent-second-run'))).toMatchObject({staleIndex: false, since: {index: {added: [], removed: []}}});

	const resumed = await home.run(['memory', 'schema-keeper', '--at', idOf('agent-main-thread-resumed').slice(0, 8)]);
	expect(resumed.stdout).toContain('working from an old MEMORY.md');
	expect(resumed.stdout).toContain(`+ ${added[0]}`);

	const first = await home.run(['memory', 'schema-keeper', '--at', idOf('agent-first-run')]);
	expect(first.stdout).not.toContain('old MEMORY.md');
	expect(first.stdout).toMatch(/Notes opened ─+\n {2}note-1\.md {2}deleted since/);
});

test('`main` is given the auto index, and a teammate that of its definition', async () => {
	const home = createHome().stage('recorded-fleet');
	expect(await knew(home, 'main', idOf('agent-first-run'))).toMatchObject({scope: 'auto', given: {index: '- ledger is released on Tuesdays'}});
	expect(await knew(home, 'load-tester', '525d690f')).toMatchObject({given: {index: '- Warm the cache before timing'}});
});

test('an older transcript is not guessed at, though its notes are known', async () => {
	const home = keeperHome({[index]: '- today’s lesson', [`${folder}/a.md`]: 'x'});
	const session = new Transcript(home).prompt('Delegate').reply('Done.').save();
	session.run('keeper').prompt('Look').tool('Read', {file_path: home.at(folder, 'a.md')}, '1\tx')
		.tool('Read', {file_path: home.at(folder, 'b.md')}, 'No such file', {isError: true}).save();
	expect(await knew(home, 'keeper', session.id)).toMatchObject({given: null, since: null, staleIndex: false, notesRead: ['a.md']});

	const {stdout} = await home.run(['memory', 'keeper', '--at', session.id]);
	expect(stdout).toContain('does not record what the run was given');
	expect(stdout).not.toContain('today’s lesson');
});

test('without a snapshot of the prompt, the instructions are known and the index is not', async () => {
	const home = keeperHome({[index]: '- a'});
	const session = asKeeper(home, undefined, {[home.at('work/app/CLAUDE.md')]: 'Rule'}).save();
	expect(await knew(home, 'keeper', session.id)).toMatchObject({given: {index: null, instructions: [{content: 'Rule'}]}});

	const {stdout} = await home.run(['memory', 'keeper', '--at', session.id]);
	expect(stdout).toContain('does not record its system prompt');
});

test.each([
	['CRLF, a BOM and blank lines', '\uFEFF\r\n- a\r\n- b\r\n\r\n', '- a\n- b'],
	['lines past the cut-off', numbered(203), `${numbered(200)}\n> WARNING: MEMORY.md is 203 lines (limit: 200). Only part of it was loaded.`],
	['an empty index', '', 'Your MEMORY.md is currently empty. When you save new memories, they will appear here.'],
])('%s make no difference from today', async (_, onDisk, given) => {
	const rules = 'work/app/CLAUDE.md';
	const home = keeperHome({[index]: onDisk, [rules]: '---\na: b\n---\n\nOne\r\n<!-- hidden -->\nTwo\n'});
	const session = asKeeper(home, given, {[home.at(rules)]: 'One\nTwo'}).save();
	expect(await knew(home, 'keeper', session.id)).toMatchObject({staleIndex: false, since: {index: {added: [], removed: []}, instructions: []}});
});

test('a resume removes a file, a nested one is added, and a new one is named', async () => {
	const home = keeperHome({[index]: '- a', 'work/app/api/CLAUDE.md': 'Nested', '.claude/CLAUDE.md': 'New'});
	const [local, nested] = [home.at('work/app/CLAUDE.local.md'), home.at('work/app/api/CLAUDE.md')];
	const session = asKeeper(home, '- a', {[local]: 'Local'})
		.message({type: 'attachment', attachment: {type: 'instructions', files: [], removed: [local], changed: true}})
		.message({type: 'attachment', attachment: {type: 'nested_memory', content: {path: nested, content: 'Nested'}}})
		.reply('Yes.').save();
	expect(await knew(home, 'keeper', session.id)).toMatchObject({
		givenAtStart: {instructions: [{path: local}]},
		given: {instructions: [{path: nested}]},
		since: {instructions: [{path: home.at('.claude/CLAUDE.md'), added: ['New']}]},
	});
});

test('an index is not old for what the session wrote itself, nor once it is compacted', async () => {
	const home = keeperHome({[index]: '- a\n- mine\n'});
	const session = asKeeper(home, '- a').tool('Edit', {file_path: home.at(index), old_string: '- a', new_string: '- a\n- mine'}, 'ok').save();
	expect(await knew(home, 'keeper', session.id)).toMatchObject({staleIndex: false});

	home.write(index, '- a\n- mine\n- a colleague’s\n');
	expect(await knew(home, 'keeper', session.id)).toMatchObject({staleIndex: true});

	session.message({type: 'system', subtype: 'compact_boundary'}).save();
	expect(await knew(home, 'keeper', session.id)).toMatchObject({staleIndex: false});

	give(session.prompt('More'), {directory: home.at(folder), index: '- a\n- mine\n- a colleague’s'}).reply('Yes.').save();
	expect(await knew(home, 'keeper', session.id)).toMatchObject({staleIndex: false, givenAtStart: {index: '- a'}, since: {index: {added: []}}});
});

test('each run is a row, --run chooses one, and a wrong name is told who ran', async () => {
	const home = keeperHome();
	const session = new Transcript(home).prompt('Delegate').reply('Done.').save();
	for (const agentId of ['a1', 'b2']) {
		give(session.run('keeper', {agentId}).prompt('Go'), {directory: home.at(folder), index: `- ${agentId}`}).reply('Done.').save();
	}

	expect(await home.json(['memory', 'keeper', '--at', session.id])).toHaveLength(2);
	expect(await knew(home, 'keeper', session.id, '--run', 'b2')).toMatchObject({run: 'b2', given: {index: '- b2'}, since: {index: {deleted: true}}});

	const wrong = await home.run(['memory', 'other', '--at', session.id]);
	expect(wrong).toMatchObject({exitCode: 1, stderr: expect.stringMatching(/^other has no run in session \w{8}\.\nThese ran in it:/)});
	expect(wrong.stderr).toContain('keeper  --run a1');
	expect(await home.run(['memory', 'keeper', '--run', 'a1'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('--run needs --at')});

	const expired = new Transcript(home).typed('Long ago');
	expect(await home.run(['memory', 'main', '--at', expired.id])).toMatchObject({exitCode: 1, stderr: expect.stringContaining('has been deleted')});
});
