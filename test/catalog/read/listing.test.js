// Shapes that transcripts and the history have been seen in.
import fs from 'node:fs';
import path from 'node:path';
import stringWidth from 'string-width';
import {expect, test} from 'vitest';
import {createHome} from '../../helpers/home.js';
import {Transcript} from '../../helpers/transcript.js';
import {refreshed, searcher} from '../helpers.js';

async function open(home) {
	const profile = await home.profile();
	const catalog = await refreshed(profile);
	const search = searcher(catalog);
	const found = async query => {
		const results = await search(query, {isExact: true});
		return results.map(({session}) => session.id);
	};

	return {sessions: catalog.sessions(), skipped: catalog.skipped(), search, found};
}

test.for([
	['a cut-off line', ([a, b]) => `${a}\n${b.slice(0, 90)}\n${b}\n`, '1 damaged line'],
	['a cut-off last line', ([a, b]) => `${a}\n${b}\n${a.slice(0, 90)}`, 'an unfinished last line'],
	['joined records', ([a, b]) => `${a}${b}\n`, undefined],
	['half a record before a whole one', ([a, b]) => `${a}\n${a.slice(0, 90)}${b}\n`, '1 damaged line'],
	['runs of NUL', ([a, b]) => `${a}${'\0'.repeat(9000)}${b}\n${'\0'.repeat(143_000)}`, '1 damaged line, an unfinished last line'],
	['a BOM, CRLF and blank lines', ([a, b]) => `\uFEFF${a}\r\n\r\n${b}\r\n`, undefined],
	['a line that is null', ([a, b]) => `${a}\nnull\n${b}`, '1 damaged line'],
])('%s costs nothing else, in a transcript or in the history', async ([, damage, reason]) => {
	const home = createHome();
	const live = new Transcript(home).prompt('pelican').reply('walrus').save();
	const expired = new Transcript(home, {time: 1e12}).typed('pelican').typed('walrus');
	const files = [live.path, home.at('.claude/history.jsonl')];
	for (const file of files) {
		fs.writeFileSync(file, damage(fs.readFileSync(file, 'utf8').split('\n')));
	}

	const {found, skipped} = await open(home);
	expect(await found('pelican walrus')).toEqual([live.id, expired.id]);
	expect(skipped).toMatchObject(reason ? files.map(path => ({path, reason})) : []);
});

test.for([['U+2028', '\u2028', ' '], ['half an emoji', '\uD83D', '\uFFFD'], ['a NUL', '\0', ' ']])('%s in a prompt does not hide the words after it', async ([, character, shown]) => {
	const home = createHome();
	new Transcript(home).prompt(`pelican${character}walrus`).name('live').save();
	new Transcript(home).typed(`pelican${character}walrus`).typed('/rename expired');
	const {search} = await open(home);
	const results = await search('walrus');
	expect(results.map(({snippet}) => snippet.text)).toEqual([`pelican${shown}walrus`, `pelican${shown}walrus`]);
});

test('a record of an unknown type is counted, and is no loss', async () => {
	const home = createHome();
	new Transcript(home).record({type: 'from-the-future'}).prompt('pelican').save();
	expect(await open(home)).toMatchObject({sessions: [{title: 'pelican'}], skipped: [{reason: '1 record of an unknown type', isLoss: false}]});
});

test('the id is the name of the file, whatever its records say', async () => {
	const home = createHome();
	const session = new Transcript(home).prompt('pelican', {sessionId: 'another'}).reply('walrus').save();
	const {found} = await open(home);
	expect(await found('pelican walrus')).toEqual([session.id]);
});

test('a fork that repeats its parent is a session too, and says whose fork it is', async () => {
	const home = createHome();
	const parent = new Transcript(home).prompt('pelican').reply('walrus').save();
	const fork = new Transcript(home, {time: parent.time});
	fork.records = parent.records.map(record => ({...record, sessionId: fork.id, forkedFrom: {sessionId: parent.id}}));
	fork.prompt('more').save();
	const {search} = await open(home);
	const results = await search('walrus');
	expect(new Map(results.map(({session}) => [session.id, session.forkOf]))).toEqual(new Map([[fork.id, parent.id], [parent.id, undefined]]));
});

test('the last name wins, however far it is from both ends', async () => {
	const home = createHome();
	new Transcript(home).name('first').prompt('a '.repeat(50_000)).name('second').reply('b '.repeat(50_000)).title('by the model').save();
	expect(await open(home)).toMatchObject({sessions: [{title: 'second'}]});
});

test('a session that opens with a screenshot, and with no directory, is listed with its directory', async () => {
	const home = createHome();
	const session = new Transcript(home).record({type: 'queue-operation', operation: 'dequeue'})
		.prompt([{type: 'image', source: {type: 'base64', media_type: 'image/png', data: 'A'.repeat(1_000_000)}}]).save();
	expect(await open(home)).toMatchObject({sessions: [{title: 'Untitled session', cwd: session.cwd}]});
});

test('a session that Claude Code made to summarise another goes last', async () => {
	const home = createHome();
	const real = new Transcript(home).prompt('hello').tool('Bash', {command: 'ls'}, 'pelican').save();
	const made = new Transcript(home, {time: Date.now()}).prompt('Context: This summary will be shown in a list. pelican').save();
	const {found} = await open(home);
	expect([await found(''), await found('pelican')]).toEqual([[real.id, made.id], [real.id, made.id]]);
});

test('a title added later does not make a session newer, and a stale sessions-index.json hides none', async () => {
	const home = createHome();
	const old = new Transcript(home, {time: 1e12}).prompt('old').save();
	const recent = new Transcript(home).prompt('recent').save();
	old.title('Old').save();
	home.write(path.join(old.path, '../sessions-index.json'), JSON.stringify({entries: [{sessionId: old.id}, {sessionId: 'gone'}]}));
	expect(await open(home)).toMatchObject({sessions: [{id: recent.id}, {id: old.id}], skipped: []});
});

test('empty files, bookkeeping, a folder alone, commands alone and history without an id are not sessions', async () => {
	const home = createHome();
	new Transcript(home).save();
	new Transcript(home).title('Only a title').leave().save();
	new Transcript(home).run('Explore').prompt('pelican').save();
	new Transcript(home).typed('/exit').typed('!ls');
	home.write('.claude/projects/p/orphan/tool-results/a.txt', 'pelican');
	home.write('.claude/history.jsonl', '{"display":"pelican","timestamp":1,"project":"/a"}\n', {flag: 'a'});
	const {sessions, found} = await open(home);
	expect([sessions, await found('pelican')]).toEqual([[], []]);
});

test('runs in older layouts and saved output count for their session, and a warm-up does not', async () => {
	const home = createHome();
	const session = new Transcript(home).prompt('hello').save();
	const run = name => new Transcript(home, {id: session.id, isSidechain: true, file: path.join(session.path, '..', name)});
	run('agent-1.jsonl').prompt('pelican').save();
	run(`${session.id}/subagents/workflows/w/agent-2.jsonl`).prompt('walrus').save();
	run('agent-3.jsonl').prompt('Warmup').reply('badger').save();
	home.write(path.join(session.path, '..', session.id, 'tool-results/a.txt'), 'one\n\u001B[31mzebra\u001B[0m');
	const {found} = await open(home);
	expect(await found('pelican walrus zebra -badger')).toEqual([session.id]);
});

test('pasted text of an expired session is found until Claude Code sweeps it', async () => {
	const home = createHome();
	const paste = home.write('.claude/paste-cache/ab12.txt', 'pelican');
	home.write('.claude/history.jsonl', `${JSON.stringify({display: 'See [Pasted text #1 +9 lines]', pastedContents: {1: {contentHash: 'ab12'}}, timestamp: 1, sessionId: 's'})}\n`);
	const before = await open(home);
	expect(await before.found('pelican')).toEqual(['s']);
	fs.rmSync(paste);
	const after = await open(home);
	expect([await after.found('pelican'), await after.found('see')]).toEqual([[], ['s']]);
});

test('of one id in two folders, only the copy with the newest message is listed and searched', async () => {
	const home = createHome();
	const current = new Transcript(home, {cwd: home.at('new')}).prompt('pelican').save();
	new Transcript(home, {id: current.id, cwd: home.at('old'), time: 1e12}).prompt('walrus').save();
	const {sessions, found} = await open(home);
	expect(sessions).toMatchObject([{path: current.path}]);
	expect(await found('walrus')).toEqual([]);
});

test('directories that share a folder stay apart', async () => {
	const home = createHome();
	const directories = ['a_b', 'a-b', 'a.b', '数据', '分析', `${'long/'.repeat(50)}x`].map(name => home.at(name));
	const made = directories.map(cwd => new Transcript(home, {cwd}).prompt('hello').save());
	const {found} = await open(home);
	expect(await Promise.all(directories.map(cwd => found(`project:${cwd}`)))).toEqual(made.map(({id}) => [id]));
});

test('a project is one in either normal form, in any case on Windows, and through a symlink', async () => {
	const home = createHome();
	for (const cwd of ['/gone/caf\u00E9', '/gone/cafe\u0301', String.raw`c:\Work\x`, String.raw`C:\work\x`, home.at('real')]) {
		new Transcript(home, {cwd}).prompt('hello').save();
	}

	fs.symlinkSync(home.at('real'), home.at('link'));
	const {found} = await open(home);
	expect(await found('project:/gone/caf\u00E9')).toHaveLength(2);
	expect(await found(String.raw`project:C:\work\x`)).toHaveLength(2);
	expect(await found('project:~/link')).toHaveLength(1);
	expect(await home.json(['list', 'project:.'], {cwd: home.at('link')})).toMatchObject([{cwd: home.at('real')}]);
});

test('a project takes in its subfolders and worktrees, removed ones too', async () => {
	const home = createHome();
	home.write('repo/.git/HEAD', '');
	home.write('linked/.git', `gitdir: ${home.at('repo/.git/worktrees/linked')}\r\n`);
	for (const folder of ['repo/packages/ui', 'linked', 'repo/.claude/worktrees/gone']) {
		new Transcript(home, {cwd: home.at(folder)}).prompt('hello').save();
	}

	fs.rmSync(home.at('repo/.claude'), {recursive: true});
	expect(await open(home)).toMatchObject({sessions: Array.from({length: 3}, () => ({project: home.at('repo')}))});
});

test('a folder that is a symlink is followed, once', async () => {
	const home = createHome();
	const session = new Transcript(home, {file: home.at('elsewhere/s.jsonl')}).prompt('hello').save();
	fs.mkdirSync(home.at('.claude/projects'));
	fs.symlinkSync(path.dirname(session.path), home.at('.claude/projects/a'));
	fs.symlinkSync('a', home.at('.claude/projects/b'));
	expect(await open(home)).toMatchObject({sessions: [{path: home.at('.claude/projects/a/s.jsonl')}], skipped: []});
});

test('the directory is the one it moved to, else the one its folder is named for, even if that is gone', async () => {
	const home = createHome();
	new Transcript(home, {cwd: '/gone/b'}).prompt('one', {cwd: '/gone/a'}).prompt('two').prompt('three', {cwd: '/gone/c'}).save();
	new Transcript(home, {cwd: '/gone/a', time: 1e12}).prompt('one').record({type: 'relocated', relocatedCwd: '/gone/d'}).save();
	expect(await open(home)).toMatchObject({sessions: [{cwd: '/gone/b'}, {cwd: '/gone/d'}]});
});

test('a prompt typed mid-turn is found, whether it was attached or only queued', async () => {
	const home = createHome();
	const attachment = {type: 'queued_command', commandMode: 'prompt', prompt: 'pelican'};
	const attached = new Transcript(home).prompt('Go').message({type: 'attachment', attachment}).reply('Done').save();
	const queued = new Transcript(home).prompt('Go')
		.record({type: 'queue-operation', operation: 'enqueue', content: 'walrus'})
		.record({type: 'queue-operation', operation: 'remove', reason: 'absorbed_mid_turn'})
		.reply('Done').save();
	const {found} = await open(home);
	expect([await found('pelican'), await found('walrus')]).toEqual([[attached.id], [queued.id]]);
});

test('a session that is only in the history, one only in a transcript and one in both are each listed once', async () => {
	const home = createHome();
	const sessions = [
		new Transcript(home, {time: 3e11}).typed('pelican'),
		new Transcript(home, {time: 2e11}).prompt('pelican').save(),
		new Transcript(home, {time: 1e11}).typed('pelican').prompt('pelican').save(),
	];
	const {found} = await open(home);
	expect(await found('')).toEqual(sessions.map(({id}) => id));
});

test('a folder name over 200 characters gives the directory, whatever hash ends it', async () => {
	const home = createHome();
	const cwd = `/gone/v1.2/${'deep/'.repeat(50)}app`;
	const session = new Transcript(home, {cwd: '/gone/first'}).prompt('one').prompt('two', {cwd}).save();
	fs.renameSync(path.dirname(session.path), home.at('.claude/projects', `${cwd.replaceAll(/\W/g, '-').slice(0, 200)}-other`));
	const {sessions} = await open(home);
	expect(sessions).toMatchObject([{id: session.id, cwd}]);
});

test('a long title in wide characters is cut between them, to the 100 columns of a pipe', async () => {
	const home = createHome();
	new Transcript(home).prompt('one').name('住所👩‍👩‍👧'.repeat(20)).save();
	const {stdout} = await home.run(['list']);
	expect(stdout).toMatch(/ (?:住所👩‍👩‍👧)+(?:住所?)?…/u);
	expect(Math.max(...stdout.split('\n').map(row => stringWidth(row)))).toBeLessThanOrEqual(100);
});

test('a generated title wins over a summary, and a title too long to keep ends in no half of an emoji', async () => {
	const home = createHome();
	const titled = new Transcript(home, {time: 2e11}).prompt('one');
	titled.record({type: 'summary', summary: 'Summary', leafUuid: titled.records.at(-1).uuid}).title('Generated').save();
	new Transcript(home, {time: 1e11}).prompt('two').name(`x${'😀'.repeat(100)}`).save();
	const {sessions} = await open(home);
	expect(sessions.map(({title}) => title)).toEqual(['Generated', expect.stringMatching(/^x😀{99}\uFFFD?$/u)]);
});

test('an expired session goes by its first prompt that says something, without a paste that has been swept', async () => {
	const home = createHome();
	const paste = home.write('.claude/paste-cache/ab12.txt', 'pelican');
	const rows = [{display: 'hi'}, {display: 'why does the importer reject [Pasted text #1]', pastedContents: {1: {contentHash: 'ab12'}}}];
	home.write('.claude/history.jsonl', rows.map(row => `${JSON.stringify({...row, timestamp: 1, sessionId: 's'})}\n`).join(''));
	const before = await open(home);
	expect(before.sessions).toMatchObject([{title: 'why does the importer reject pelican', firstPrompt: 'hi'}]);
	fs.rmSync(paste);
	const after = await open(home);
	expect(after.sessions[0].title).toBe('why does the importer reject [Pasted text #1]');
});
