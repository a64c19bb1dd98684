import fs from 'node:fs';
import path from 'node:path';
import {execa} from 'execa';
import {expect, test} from 'vitest';
import {fakeClaude, writePidFile} from '../helpers/fleet.js';
import {createHome} from '../helpers/home.js';
import {openTerminal} from '../helpers/terminal.js';
import {Transcript} from '../helpers/transcript.js';
import {projectFolder, read, snapshot, writeFullSession} from './helpers.js';

/** A project with one session, which wrote a note into the auto memory. `relocate` moves the folder, as `mv` would. */
function createProject(newName = 'work/clients/app') {
	const home = createHome();
	const [from, to] = [home.at('work/my_app'), home.at(newName)];
	const session = writeFullSession(home, 'invoices', {cwd: from});
	const content = '- Invoices round half up\n';
	const note = home.write(path.join(projectFolder(home, from), 'memory/MEMORY.md'), content);
	session.tool('Write', {file_path: note, content}, 'File created successfully').reply('Saved.').leave().save();
	fs.utimesSync(note, new Date(), new Date(session.time - 1000));
	const relocate = () => {
		fs.mkdirSync(path.dirname(to), {recursive: true});
		fs.renameSync(from, to);
	};

	return {home, from, to, session, relocate};
}

function git(home, cwd, ...args) {
	return execa('git', ['-c', 'user.name=dev', '-c', 'user.email=dev@example.test', ...args], {cwd, env: home.env, extendEnv: false});
}

async function movedFindings(home) {
	const findings = await home.json(['doctor']);
	return findings.filter(({check}) => check === 'project-moved');
}

test.each(['work/clients/app', 'work/my-app'])('sessions, subfolders, worktrees and memory follow to %s, and notes keep their writers', async newName => {
	const {home, from, to, session, relocate} = createProject(newName);
	await git(home, from, 'init', '-q');
	const inner = ['web', '.claude/worktrees/fix'].map(name => new Transcript(home, {cwd: path.join(from, name)}).prompt(`In ${name}`).save());
	const neighbour = new Transcript(home, {cwd: `${from}2`}).prompt('Elsewhere').save();
	const [text, {mtimeMs}] = [read(session.path), fs.statSync(session.path)];
	const writers = async () => {
		const changes = await home.json(['learned']);
		const memories = await home.json(['memory', 'main']);
		expect(changes).toHaveLength(1);
		return JSON.stringify(memories);
	};

	expect(await writers()).toContain(session.id);
	relocate();
	fs.mkdirSync(path.join(projectFolder(home, to), 'memory'), {recursive: true});
	const before = snapshot(home.claudeDir);
	expect(await home.run(['move', from, to])).toMatchObject({exitCode: 2, stderr: expect.stringMatching(/Move 3 sessions.*--yes/s)});
	expect(await home.json(['move', from, to, '--dry-run'])).toHaveLength(3);
	expect(snapshot(home.claudeDir)).toEqual(before);

	expect(await home.json(['move', from, to, '--yes'])).toContainEqual({id: session.id, outcome: 'moved', cwd: to, dryRun: false});
	const rows = await home.json(['list']);
	expect(Object.fromEntries(rows.map(({id, cwd, project}) => [id, [cwd, project]]))).toEqual({
		[session.id]: [to, to],
		[inner[0].id]: [`${to}/web`, to],
		[inner[1].id]: [`${to}/.claude/worktrees/fix`, to],
		[neighbour.id]: [neighbour.cwd, neighbour.cwd],
	});
	const transcript = path.join(projectFolder(home, to), `${session.id}.jsonl`);
	expect([read(transcript).startsWith(text), Math.floor(fs.statSync(transcript).mtimeMs)]).toEqual([true, Math.floor(mtimeMs)]);
	expect(Object.keys(snapshot(projectFolder(home, to)))).toEqual(expect.arrayContaining([`${session.id}/tool-results/b1.txt`, 'memory/MEMORY.md']));
	expect(await writers()).toContain(session.id);
	expect(await movedFindings(home)).toEqual([]);
	expect(await home.run(['move', from, to, '--yes'])).toMatchObject({exitCode: 0, stdout: expect.stringContaining('already')});
});

test('two memories are merged only when asked, and no note is overwritten', async () => {
	const {home, from, to, relocate} = createProject();
	relocate();
	const [oldMemory, newMemory] = [from, to].map(directory => path.join(projectFolder(home, directory), 'memory'));
	home.write(`${oldMemory}/rounding.md`, 'Half up');
	home.write(`${newMemory}/MEMORY.md`, '- Newer\n');
	expect(await home.run(['move', from, to, '--yes'])).toMatchObject({exitCode: 0, stderr: expect.stringContaining('--merge-memory')});
	expect([Object.keys(snapshot(oldMemory)), snapshot(newMemory)]).toEqual([['MEMORY.md', 'rounding.md'], {'MEMORY.md': '- Newer\n'}]);

	expect(await home.run(['move', from, to, '--yes', '--merge-memory'])).toMatchObject({exitCode: 0, stderr: expect.stringContaining('MEMORY.other-')});
	expect(Object.values(snapshot(newMemory))).toEqual(['- Newer\n', '- Invoices round half up\n', 'Half up']);
	expect(fs.existsSync(oldMemory)).toBe(false);
});

test('an open session, and one with a different copy in the new place, stay and say so', async () => {
	const {home, from, to, session, relocate} = createProject();
	const copied = new Transcript(home, {cwd: from}).prompt('Here').save();
	const other = new Transcript(home, {cwd: from, id: copied.id, file: path.join(projectFolder(home, to), `${copied.id}.jsonl`)}).prompt('There').save();
	relocate();
	const pidFile = writePidFile(session);
	const {exitCode, stdout} = await home.run(['move', from, to, '--yes', '--json']);
	expect([exitCode, stdout.split('\n').map(row => JSON.parse(row).outcome).sort()]).toEqual([2, ['conflict', 'open']]);
	expect([fs.existsSync(session.path), read(copied.path), read(other.path)]).toEqual([true, expect.stringContaining('Here'), expect.stringContaining('There')]);
	fs.rmSync(pidFile);
	await home.run(['move', from, to, '--yes']);
	expect(await home.json(['list', 'invoices'])).toMatchObject([{cwd: to}]);
});

test('pins follow, even one that holds the only copy, and a link from the new folder to the old loses nothing', async () => {
	const {home, from, to, session, relocate} = createProject();
	const swept = new Transcript(home, {cwd: from}).prompt('Swept').save();
	await Promise.all([session, swept].map(({id}) => home.run(['pin', id])));
	fs.rmSync(swept.path);
	relocate();
	fs.symlinkSync(projectFolder(home, from), projectFolder(home, to));
	await home.run(['move', from, to, '--yes']);
	expect(await home.json(['list'])).toMatchObject([{cwd: to, pinned: true, pinTrouble: null}, {cwd: to, pinned: true, pinTrouble: null}]);
	expect(read(path.join(projectFolder(home, to), 'memory/MEMORY.md'))).toContain('half up');
	expect(await home.run(['resume', swept.id, '--print'])).toMatchObject({stdout: expect.stringContaining(`cd ${to} && `)});
});

test('a session that is opened, and a memory that is begun, while the question is on the screen are left alone', async () => {
	const {home, from, to, session, relocate} = createProject();
	relocate();
	const terminal = await openTerminal(home);
	await terminal.run(`ccmuster move ${from} ${to}; echo "status $?"`);
	await terminal.waitFor('Move them?');
	writePidFile(session);
	home.write(`${projectFolder(home, to)}/memory/MEMORY.md`, '- Newer\n');
	const before = snapshot(home.claudeDir);
	await terminal.run('y');
	await terminal.waitFor('status 2');
	expect(snapshot(home.claudeDir)).toEqual(before);
});

test('moving out of a folder that still exists leaves the projects that are still in it', async () => {
	const {home, from, to, session} = createProject();
	const atHome = new Transcript(home, {cwd: home.path}).prompt('Begun at home').save();
	fs.rmdirSync(new Transcript(home, {cwd: home.at('deleted')}).prompt('Long gone').save().cwd);
	fs.mkdirSync(to, {recursive: true});
	expect(await home.json(['move', home.path, to, '--yes'])).toMatchObject([{id: atHome.id, cwd: to}]);
	expect(await home.run(['move', home.at('work'), home.at('bin'), '--yes'])).toMatchObject({exitCode: 1, stderr: expect.stringContaining('still exists')});
	expect([session.path, `${projectFolder(home, from)}/memory/MEMORY.md`].map(file => fs.existsSync(file))).toEqual([true, true]);
});

test('a note that cannot be placed stays, and a link to a transcript gives way to the transcript', async () => {
	const {home, from, to, session, relocate} = createProject();
	relocate();
	const [oldFolder, newFolder] = [from, to].map(directory => projectFolder(home, directory));
	home.write(`${oldFolder}/memory/rounding.md`, 'Half up');
	home.write(`${newFolder}/memory/MEMORY.md`, '- Newer\n');
	fs.symlinkSync(home.at('unmounted/rounding.md'), `${newFolder}/memory/rounding.md`);
	fs.symlinkSync(session.path, `${newFolder}/${session.id}.jsonl`);
	await home.run(['move', from, to, '--yes', '--merge-memory']);
	expect(snapshot(oldFolder)).toEqual({'memory/rounding.md': 'Half up'});
	expect(snapshot(newFolder)[`${session.id}.jsonl`]).toContain('Done with invoices');
});

test('a second name for the old folder, and an older copy elsewhere, do not keep the session back', async () => {
	const {home, from, to, session, relocate} = createProject();
	const older = home.write(`${projectFolder(home, home.at('copy'))}/${session.id}.jsonl`, read(session.path).replace('Saved.', 'Kept.'));
	fs.utimesSync(older, 1000, 1000);
	session.prompt('The newest turn').save();
	fs.symlinkSync(projectFolder(home, from), projectFolder(home, home.at('alias')));
	relocate();
	expect(await home.json(['move', from, to, '--yes'])).toMatchObject([{outcome: 'moved'}]);
	expect(await home.json(['list'])).toMatchObject([{cwd: to}]);
	expect([read(`${projectFolder(home, to)}/${session.id}.jsonl`), read(older)]).toEqual([expect.stringContaining('The newest turn'), expect.stringContaining('Kept.')]);
});

test('the memory of a project whose folder name is a subfolder’s too stays with that project', async () => {
	const {home, from, to, session, relocate} = createProject();
	session.prompt('In the docs', {cwd: `${from}/docs`}).save();
	fs.rmdirSync(new Transcript(home, {cwd: `${from}-docs`}).prompt('Another project').save().cwd);
	const note = home.write(`${projectFolder(home, `${from}-docs`)}/memory/MEMORY.md`, '- Theirs\n');
	relocate();
	await home.run(['move', from, to, '--yes']);
	expect([read(note), Object.values(snapshot(home.claudeDir)).filter(text => text === '- Theirs\n').length]).toEqual(['- Theirs\n', 1]);
});

test('projects that move into one repository are merged into its memory only when asked', async () => {
	const home = createHome();
	const [from, to] = [home.at('work'), home.at('mono')];
	for (const name of ['api', 'web']) {
		home.write(`${projectFolder(home, new Transcript(home, {cwd: `${from}/${name}`}).prompt(name).save().cwd)}/memory/MEMORY.md`, name);
	}

	fs.renameSync(from, to);
	await git(home, to, 'init', '-q');
	const notes = () => Object.values(snapshot(`${projectFolder(home, to)}/memory`)).sort();
	expect(await home.run(['move', from, to, '--yes'])).toMatchObject({stderr: expect.stringContaining('not merged')});
	expect(notes()).toHaveLength(1);
	await home.run(['move', from, to, '--yes', '--merge-memory']);
	expect(notes()).toEqual(['api', 'web']);
});

test('a settings file in the project is replayed from its new place', async () => {
	const {home, from, to, session, relocate} = createProject();
	const {dataDir} = await home.profile();
	home.write(`${dataDir}/journal/flags/${session.id}.json`, JSON.stringify({version: 1, kept: [['--settings', home.write(`${from}/deny.json`, '{}')]], withheld: []}));
	relocate();
	await home.run(['move', from, to, '--yes']);
	expect(await home.run(['resume', session.id, '--print'])).toMatchObject({stdout: expect.stringContaining(`--settings ${to}/deny.json`)});
});

test('a wrong folder is an error', async () => {
	const {home, from, to} = createProject();
	expect(await home.run(['move', from, to, '--yes'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('Move that first')});
	expect(await home.run(['move', to, from, '--yes'])).toMatchObject({exitCode: 1, stderr: expect.stringContaining('No session')});
});

test('the new place is proposed by its name, by a later directory and by its commits', async () => {
	const named = createProject('work/clients/my_app');
	named.relocate();
	expect(await movedFindings(named.home)).toMatchObject([{severity: 'warning', fix: `Run \`ccmuster move ${named.from} ${named.to}\`.`}]);
	expect(await named.home.run(['resume', named.session.id, '--cwd', named.to, '--print'])).toMatchObject({stderr: expect.stringMatching(/auto memory.*stays behind/)});

	const later = createProject('src/shop');
	later.session.prompt('Go on', {cwd: later.to}).save();
	later.relocate();
	expect(await later.home.run(['resume', later.session.id])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('~/src/shop (a session went on there)')});

	const home = createHome();
	const checkout = new Transcript(home, {cwd: home.at('code/shop')}).prompt('On the host').save().cwd;
	await git(home, checkout, 'init', '-q');
	await git(home, checkout, 'commit', '--allow-empty', '-qm', 'Start');
	const {stdout: log} = await git(home, checkout, 'log', '--oneline');
	const attachment = {type: 'session_context', context: {gitStatus: `Current branch: main\n\nRecent commits:\n${log}`}};
	new Transcript(home, {cwd: '/no-such-container/workspace'}).prompt('In a container').message({type: 'attachment', attachment}).save();
	expect(await movedFindings(home)).toMatchObject([{severity: 'note', message: expect.stringContaining('~/code/shop (the same repository)')}]);
});

test('the new place is proposed from another folder of the home, and from an earlier move, but not for a part of a project', async () => {
	const filed = createProject('clients/my_app');
	filed.relocate();
	expect(await movedFindings(filed.home)).toMatchObject([{message: expect.stringContaining('~/clients/my_app (the same name)')}]);

	const {home, from, to, session, relocate} = createProject('far/away/shop');
	new Transcript(home, {cwd: `${from}/packages/billing`}).prompt('In a package').save();
	new Transcript(home, {cwd: home.at('work/billing')}).prompt('Another project').save();
	relocate();
	expect(await movedFindings(home)).toEqual([]);
	expect(await home.run(['resume', session.id])).toMatchObject({stderr: expect.stringContaining('ccmuster move OLD NEW')});

	const pidFile = writePidFile(session);
	expect(await home.run(['move', from, to, '--yes'])).toMatchObject({stderr: expect.stringContaining('Close what is open. Then run this again.')});
	fs.rmSync(pidFile);
	expect(await movedFindings(home)).toMatchObject([{severity: 'warning', message: expect.stringContaining('~/far/away/shop (you moved it there)')}]);
});

test('for a removed worktree, it says that the main checkout is on another branch', async () => {
	const home = createHome();
	const session = new Transcript(home, {cwd: home.at('work/app/.claude/worktrees/fix'), gitBranch: 'fix'}).prompt('Fix it').save();
	await git(home, home.at('work/app'), 'init', '-qb', 'main');
	fs.rmSync(session.cwd, {recursive: true});
	expect(await home.run(['resume', session.id])).toMatchObject({stderr: expect.stringContaining('the main checkout, on branch main and not fix')});
});

test('at a terminal, a typo keeps its text, tab completes, and the move is asked for once', async () => {
	const {home, to, session, relocate} = createProject('src/shop');
	const runs = fakeClaude(home);
	relocate();
	const terminal = await openTerminal(home);
	await terminal.run(`ccmuster resume ${session.id}; echo "status $?"`);
	await terminal.waitFor('Resume it where?');
	await terminal.run('~/src/shx');
	await terminal.waitFor(/is not a directory.\nResume it where.*~\/src\/shx/);
	await terminal.press('BSpace');
	await terminal.press('Tab');
	await terminal.waitFor('~/src/shop/');
	await terminal.press('Enter');
	await terminal.waitFor('Move them?');
	await terminal.run('y');
	await terminal.waitFor('status 0');
	await home.run(['resume', session.id]);
	expect(runs().map(({cwd}) => cwd)).toEqual([to, to]);
});

test('an expired session in a project’s earlier place is not taken for another project', async () => {
	const {home, from, to, relocate} = createProject('work/my-app');
	new Transcript(home, {cwd: from}).typed('An expired prompt');
	relocate();
	await home.json(['move', from, to, '--yes']);
	const last = home.at('work/billing');
	fs.renameSync(to, last);
	await home.json(['move', to, last, '--yes']);
	expect([to, last].map(project => fs.existsSync(path.join(projectFolder(home, project), 'memory/MEMORY.md')))).toEqual([false, true]);
});

test('a memory is still shared with a project that has moved and whose sessions have expired', async () => {
	const {home, from, to, session, relocate} = createProject('work/my-app');
	relocate();
	await home.json(['move', from, to, '--yes']);
	fs.rmSync(session.path);
	const [other, last] = [home.at('work/my.app'), home.at('work/billing')];
	new Transcript(home, {cwd: other}).prompt('Other work').leave().save();
	fs.renameSync(other, last);
	await home.json(['move', other, last, '--yes']);
	expect(fs.existsSync(path.join(projectFolder(home, to), 'memory/MEMORY.md'))).toBe(true);
});
