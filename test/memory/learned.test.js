import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {projectFolderName} from '../../source/claude/paths.js';
import {parseAddress} from '../../source/transcript/address.js';
import {createHome} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';
import {give, homeWith, recordedHome} from './setting.js';

const folder = 'work/app/.claude/agent-memory/a';
const note = `${folder}/note.md`;

const create = (transcript, file, content) => transcript.tool('Write', {file_path: transcript.home.at(file), content}, 'File created successfully');
const write = (transcript, content) => transcript.tool('Write', {file_path: transcript.home.at(note), content}, 'The file has been updated');
const edit = (transcript, before, after, {file = note, ...options} = {}) =>
	transcript.tool('Edit', {file_path: transcript.home.at(file), old_string: before, new_string: after}, 'ok', options);

test('the recorded changes come newest first, each at its call, and the index that was then edited by hand says so', async () => {
	const home = createHome().stage('recorded-fleet');
	const rows = await home.json(['learned']);
	expect(rows).toMatchObject([
		{
			agent: 'schema-keeper', scope: 'user', project: null, added: ['- [Note 3](note-3.md) — the staging copy is a week old'], removed: [], changedByHand: true,
		},
		{path: home.at('.claude/agent-memory/schema-keeper/note-3.md'), kind: 'created', changedByHand: false},
	]);
	for (const row of rows) {
		const {run, start} = parseAddress(row.at);
		const transcript = home.at(home.staged('.claude/projects/-home-dev-work-ledger'), row.session, `subagents/agent-${run}.jsonl`);
		const record = JSON.parse(fs.readFileSync(transcript).subarray(start).toString().split('\n')[0]);
		expect([record.message.content[0].input.file_path, record.timestamp]).toEqual([row.path, row.time]);
	}

	const {stdout} = await home.run(['learned']);
	expect(stdout).toContain('edited MEMORY.md · +1 · changed since');
});

test('words and filters choose changes, and notes that only agents wrote are not called changed by hand', async () => {
	const home = await recordedHome();
	const found = async (...words) => {
		const rows = await home.json(['learned', ...words]);
		return rows.map(row => `${row.agent} ${path.basename(row.path)}`);
	};

	const all = await home.json(['learned']);
	expect(all).toHaveLength(20);
	expect(all.filter(row => row.changedByHand)).toEqual([]);
	expect(await found('fridays')).toEqual(['main MEMORY.md', 'main project_deploy_freeze.md']);
	expect(await found('agent:debugger', 'project:shop-api')).toEqual(['debugger MEMORY.md', 'debugger project_local_port.md']);
	expect(await found('since:2026-12-01', 'fridays', '-deploy_freeze')).toEqual([]);
	expect(await found('since:2026-12-01', '--limit', '3')).toHaveLength(3);
	expect(await home.run(['learned', 'before:2026-12-01'])).toMatchObject({exitCode: 1, stdout: ''});
});

test('words are forgiven their form and a typo, and the changes that lack the fewest say which', async () => {
	const home = homeWith();
	const session = new Transcript(home).prompt('Save');
	for (const [name, text] of [['one', 'Retry a migration on port 5433'], ['two', 'Sort the migration files'], ['three', 'Café menus']]) {
		create(session, `${folder}/${name}.md`, text);
	}

	session.save();
	const found = async (...words) => {
		const rows = await home.json(['learned', ...words]);
		return rows.map(row => [path.basename(row.path, '.md'), row.match, ...row.missing].join(' '));
	};

	expect(await found('migrations')).toEqual(['two near', 'one near']);
	expect(await found('migartion', 'retries')).toEqual(['one near']);
	expect(await found('port')).toEqual(['one exact']);
	expect(await found('caffe', 'app')).toEqual(['three near']);
	expect(await found('why retry migrations overnight?')).toEqual(['one near why overnight']);
	expect(await found('the zebra')).toEqual([]);
	expect(await found('--exact', 'migrations')).toEqual([]);
	expect(await home.run(['learned', 'why retry overnight'])).toMatchObject({stdout: expect.stringContaining('· (no “overnight”)\n')});
});

test('a subfolder’s memory is told from its project’s', async () => {
	const home = await recordedHome();
	expect(await home.run(['learned', 'rounding'])).toMatchObject({stdout: expect.stringMatching(/^code-reviewer · shop-api\/packages\/billing /)});
});

test('a Write is a diff against what the file held, as an earlier write or a Read shows it', async () => {
	const home = homeWith({[note]: 'one\r\nthree\r\nfour\r\n'});
	const session = create(new Transcript(home).prompt('Save'), note, 'one\ntwo\n');
	write(session, 'one\nthree\n').save();
	const later = new Transcript(home, {time: session.time + 60_000}).prompt('Again').tool('Read', {file_path: home.at(note)}, '1\tone\n2\tthree\n3\tby hand\n4\t');
	write(later, 'one\nthree\nfour\n').save();
	expect(await home.json(['learned'])).toMatchObject([
		{session: later.id, added: ['four'], removed: ['by hand'], changedByHand: false},
		{session: session.id, added: ['three'], removed: ['two'], changedByHand: true},
		{kind: 'created', added: ['one', 'two'], changedByHand: true},
	]);
});

test('where the earlier text is not recorded, only what the call holds is shown', async () => {
	const home = homeWith({[note]: 'new\n', [`${folder}/other.md`]: 'Retry twice.\nMore.'});
	const session = write(new Transcript(home).prompt('Save'), 'new\n');
	edit(session, 'once', 'twice', {file: `${folder}/other.md`});
	edit(session, 'new', 'refused', {isError: true}).save();
	expect(await home.json(['learned'])).toMatchObject([
		{kind: 'edited', added: ['twice'], removed: ['once'], changedByHand: false},
		{kind: 'replaced', added: ['new'], removed: []},
	]);

	home.write(`${folder}/other.md`, 'Never retry.');
	fs.rmSync(home.at(note));
	expect(await home.json(['learned'])).toMatchObject([{changedByHand: true, deleted: false}, {deleted: true}]);
});

test('an edit inside a line shows the whole line, and `$&` in it is text', async () => {
	const home = homeWith({[note]: 'Retry $& times.\n'});
	edit(new Transcript(home).prompt('Save'), 'two', '$&', {toolUseResult: {originalFile: 'Retry two times.\n'}}).save();
	expect(await home.json(['learned'])).toMatchObject([{added: ['Retry $& times.'], removed: ['Retry two times.'], changedByHand: false}]);
});

test('the stamps that Claude Code puts in an auto memory note are no change by hand', async () => {
	const home = homeWith();
	const file = `.claude/projects/${projectFolderName(home.at('work/app'))}/memory/n.md`;
	home.write(file, '---\nname: n\nmetadata:\n  node_type: memory\n  type: user\n---\n\nFact.\n');
	create(new Transcript(home).prompt('Save'), file, '---\nname: n\ntype: user\n---\nFact.\n').save();
	expect(await home.json(['learned'])).toMatchObject([{agent: 'main', project: home.at('work/app'), changedByHand: false}]);
});

test('two runs side by side do not take each other’s edits for a person’s', async () => {
	const index = `${folder}/MEMORY.md`;
	const home = homeWith({[index]: '- a\n- second\n- first\n'});
	const session = new Transcript(home).prompt('Delegate').save();
	const start = run => give(run.prompt('Go'), {directory: home.at(folder), index: '- a'});
	const first = edit(start(session.run('a')), '- a', '- a\n- first', {file: index}).save();
	session.time = first.time - 1000;
	edit(start(session.run('a')), '- a', '- a\n- second', {file: index}).save();
	expect(await home.json(['learned'])).toMatchObject([{added: ['- second'], changedByHand: false}, {added: ['- first'], changedByHand: false}]);
});

test('writes from before the home was moved keep their scope', async () => {
	const home = homeWith();
	const session = create(new Transcript(home).prompt('Save'), '/old/home/.claude/agent-memory/b/n.md', 'x');
	create(session, '/old/home/.claude/projects/-app/memory/n.md', 'x').save();
	expect(await home.json(['learned'])).toMatchObject([{agent: 'main', scope: 'auto'}, {agent: 'b', scope: 'user', project: null}]);
});

test('a memory that went with its worktree is still in the feed, once, and other files are not', async () => {
	const home = homeWith();
	const session = create(new Transcript(home).prompt('Save'), 'work/app/.claude/worktrees/x/.claude/agent-memory-local/b/n.md', 'Lost \u001B[2J');
	create(session, 'work/app/docs/agent-memory/b/n.md', 'Not a note').save();
	const fork = new Transcript(home, {time: session.time});
	fork.records = session.records.map(record => ({...record, sessionId: fork.id}));
	fork.prompt('Carry on').save();
	expect(await home.json(['learned'])).toMatchObject([{
		agent: 'b', scope: 'local', project: home.at('work/app'), session: session.id, deleted: true,
	}]);

	const {stdout} = await home.run(['learned']);
	expect(stdout).toMatch(/deleted since[^]*\+ Lost$/);
});

test('an edit that the user altered before allowing it is shown as it was made, as `changes` shows it', async () => {
	const home = homeWith({[note]: 'Retry five times.\n'});
	const toolUseResult = {originalFile: 'Retry once.\n', oldString: 'once', newString: 'five times', userModified: true};
	const session = edit(new Transcript(home).prompt('Save'), 'once', 'twice', {toolUseResult}).save();
	expect(await home.json(['learned'])).toMatchObject([{added: ['Retry five times.'], changedByHand: false}]);
	expect(await home.json(['changes', session.id])).toMatchObject([{diff: expect.stringContaining('+Retry five times.')}]);
});
