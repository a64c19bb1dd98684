import fs from 'node:fs';
import path from 'node:path';
import {execa} from 'execa';
import {afterAll, describe, expect, test} from 'vitest';
import {createHome, fixtures, Home} from '../helpers/home.js';
import {openTerminal} from '../helpers/terminal.js';
import {Transcript} from '../helpers/transcript.js';

// Git ends a hunk’s header with its guess at the enclosing function, which is a label and no part of the change.
const hunksOf = diff => diff.slice(diff.indexOf('@@')).replaceAll(/^(@@ .*? @@).*/gm, '$1').trimEnd();

describe('the recorded fleet', () => {
	const home = new Home().stage('recorded-fleet');
	afterAll(() => home.remove());
	const [id, expected] = Object.entries(JSON.parse(fs.readFileSync(path.join(fixtures, 'recorded-fleet/expected.json'), 'utf8')))
		.find(([, session]) => session.changedFiles);

	test('the net diffs equal git’s for every file that a tool changed, and the commits are git’s', async () => {
		const rows = await home.json(['changes', id]);
		const files = rows.filter(({type}) => type === 'file');
		expect(files.map(({path, added, removed, net, diff}) => ({path, added, removed, net, diff: hunksOf(diff)}))).toEqual(expected.changedFiles.filter(({by}) => by !== 'Bash')
			.map(({path, added, removed, diff}) => ({path: home.staged(`${expected.cwd}/${path}`), added, removed, net: true, diff: hunksOf(diff)})));
		expect(rows.slice(files.length)).toMatchObject(expected.commits.map(({sha, subject, quiet}) => ({type: 'commit', sha: quiet ? null : sha.slice(0, 7), subject})));
	});

	test('each edit’s address opens the call that made it, in a subagent’s run too', async () => {
		const files = await home.json(['changes', id, 'readme.md', './src/']);
		expect(files.flatMap(({edits}) => edits.map(({agent}) => agent))).toEqual(['general-purpose', null, null]);
		for (const {path, edits} of files) {
			const rows = await home.json(['show', id, '--around', edits.at(-1).at]);
			expect(rows.find(({at}) => at === edits.at(-1).at)).toMatchObject({tool: 'Edit', input: {file_path: path}});
		}
	});

	test('--stat lists files, edits that cancel out and the limit, without diffs', async () => {
		const {stdout} = await home.run(['changes', id, '--stat']);
		expect(stdout).toMatch(/^4 files changed · \+7 -5 · 2 commits\n[^]*src\/invoice\.js +\+3 -3[^]*put back: src\/limits\.js\n.*through the shell/);
		expect(stdout).not.toContain('cents');
	});

	test('a terminal gets the code in syntax colours', async () => {
		const terminal = await openTerminal(home, {columns: 80, rows: 40});
		await terminal.run(`ccmuster changes ${id} invoice.js`);
		await terminal.waitFor('Math.round(cents)');
		expect(await terminal.screen('-e')).toContain('\u001B[38;5;69mreturn');
	});

	test('a path that it did not change finds nothing', async () => {
		expect(await home.run(['changes', id, 'voice.js'])).toMatchObject({exitCode: 1, stdout: '', stderr: expect.stringContaining('no file at voice.js')});
	});
});

function session() {
	const home = createHome();
	const transcript = new Transcript(home).prompt('Go');
	const edit = (name, [before, after], originalFile) => transcript
		.tool('Edit', {file_path: path.join(transcript.cwd, name), old_string: before, new_string: after}, 'Updated', {toolUseResult: {originalFile}});
	return {home, transcript, edit, changes: async () => home.json(['changes', transcript.save().id])};
}

test('git applies a net diff, with dollar signs, a deleted line and no final line break', async () => {
	const {home, transcript, edit, changes} = session();
	edit('a.txt', ['one', '$& $1'], 'one\ntwo\nthree');
	edit('a.txt', ['two', ''], '$& $1\ntwo\nthree');
	transcript.tool('Write', {file_path: path.join(transcript.cwd, 'b.txt'), content: 'new'}, 'File created successfully at: b.txt');
	const rows = await changes();
	home.write('work/app/a.txt', 'one\ntwo\nthree');
	await execa('git', ['apply'], {cwd: transcript.cwd, env: home.env, extendEnv: false, input: rows.map(({diff}) => diff).join('')});
	expect(['a.txt', 'b.txt'].map(name => fs.readFileSync(home.at('work/app', name), 'utf8'))).toEqual(['$& $1\nthree', 'new']);
});

test('a path does not name every file because a folder above the project has that name', async () => {
	const {home, transcript, edit} = session();
	edit('work/a.txt', ['a', 'b'], 'a\n');
	edit('b.txt', ['a', 'b'], 'a\n');
	for (const [wanted, names] of [['work', ['a.txt']], ['app/work', ['a.txt']], ['app/b.txt', ['b.txt']], [transcript.cwd, ['b.txt', 'a.txt']]]) {
		const rows = await home.json(['changes', transcript.save().id, wanted]);
		expect(rows.map(row => path.basename(row.path))).toEqual(names);
	}
});

test('there is no net diff when the file is unknown, or something else changed it between edits', async () => {
	const {edit, changes} = session();
	edit('formatted.txt', ['a', 'b'], 'a\n');
	edit('formatted.txt', ['b', 'c'], 'b\nby the shell\n');
	edit('large.txt', ['x', 'y'], null);
	expect(await changes()).toMatchObject([
		{net: false, added: 2, removed: 2, diff: expect.not.stringContaining('+by the shell')},
		{net: false, added: 1, removed: 1, diff: expect.stringContaining('@@\n-x\n+y\n')},
	]);
});

test('a backup with CRLF and a byte order mark gives the same diff as a clean one', async () => {
	const {home, transcript, edit, changes} = session();
	home.write(`.claude/file-history/${transcript.id}/abc@v1`, '\uFEFFone\r\ntwo\r\n');
	transcript.record({type: 'file-history-delta', trackingPath: 'a.txt', backup: {backupFileName: 'abc@v1', version: 1}});
	edit('a.txt', ['one\ntwo', 'one\n2'], null);
	expect(await changes()).toMatchObject([{net: true, diff: '--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n'}]);
});

test('a commit counts if git made it, and a quiet one is looked up in its repository', async () => {
	const {home, transcript, changes} = session();
	transcript.save()
		.tool('Bash', {command: 'git commit -m Kept && npm test'}, 'Exit code 1\n[main 1234abc] Kept', {isError: true})
		.tool('Bash', {command: 'git commit -m Empty | tail -1'}, 'nothing to commit, working tree clean')
		.tool('Bash', {command: 'git commit -m Refused'}, 'Exit code 1', {isError: true})
		.tool('Bash', {command: 'grep "git commit" log.txt'}, '[main 9999999] Only quoted')
		.tool('Bash', {command: 'git commit -q -m "$(cat <<\'EOF\'\nQuiet one\n\nBody\nEOF\n)"'}, '');
	const env = {...home.env, GIT_COMMITTER_DATE: new Date(transcript.time).toISOString()};
	const git = async (...args) => execa('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {cwd: transcript.cwd, env, extendEnv: false});
	await git('init');
	await git('commit', '--allow-empty', '-m', 'Quiet one');
	const {stdout: sha} = await git('rev-parse', '--short', 'HEAD');
	expect(await changes()).toMatchObject([{sha: '1234abc', subject: 'Kept'}, {sha, subject: 'Quiet one'}]);
});

test('a session that changed nothing says so, with what is not seen', async () => {
	const {home, transcript} = session();
	expect(await home.run(['changes', transcript.save().id])).toMatchObject({exitCode: 1, stdout: expect.stringMatching(/No file changed\n.*shell/)});
});
