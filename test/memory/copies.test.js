// Committed memory, of which every worktree has a copy.
import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {openPicker, selected} from '../helpers/picker.js';
import {Transcript} from '../helpers/transcript.js';
import {connect} from '../mcp/client.js';
import {
	addWorktree, commitAll, definition, diagnose, git, homeWith, wrote,
} from './setting.js';

const memory = '.claude/agent-memory/keeper';
const text = '- Quokkas sleep by day\n- [Gone](gone.md)\n';

async function homeWithWorktrees(...names) {
	const home = homeWith({'work/app/.claude/agents/keeper.md': definition('keeper', 'memory: project'), [`work/app/${memory}/MEMORY.md`]: text});
	await commitAll(home);
	const worktrees = [];
	for (const name of names) {
		worktrees.push(await addWorktree(home, name));
	}

	return {home, worktrees};
}

test('copies that are the same are one row everywhere, and it is the main checkout’s', async () => {
	const {home, worktrees} = await homeWithWorktrees('one', 'two');
	const main = home.at('work/app', memory);
	home.write(`${worktrees[1]}/${memory}/MEMORY.md`, text.replaceAll('\n', '\r\n'));
	new Transcript(home, {cwd: home.at(worktrees[0])}).prompt('Go').save().run('keeper').prompt('Count').reply('Three.').save();

	const {stdout} = await home.run(['agents']);
	expect(stdout.split('\n').slice(1)).toEqual([expect.stringMatching(/^keeper +app +project +0 +1 .*same in 2 worktrees$/)]);
	expect(await home.json(['search', 'quokkas'])).toMatchObject([{type: 'memory', path: path.join(main, 'MEMORY.md')}]);
	expect(await diagnose(home)).toEqual([`warning dead-link work/app/${memory}/MEMORY.md`]);

	const server = await connect(home, {cwd: home.at(worktrees[0])});
	const answer = await server.call('who_knows', {query: 'quokkas'});
	await server.close();
	expect(answer.text.match(/agent: .*/g)).toEqual(['agent: "keeper" · project memory · "~/work/app"']);
	expect(answer.text).toContain('line 1 (loaded)');

	const rows = await home.json(['agents']);
	expect(rows.map(({directory, copyOf}) => [directory, copyOf]).sort()).toEqual([
		[main, null],
		...worktrees.map(worktree => [home.at(worktree, memory), main]),
	]);
});

test('a copy that differs follows the main checkout’s, shows the difference, and is found only by its own lines', async () => {
	const {home, worktrees} = await homeWithWorktrees('one', 'two', 'same');
	for (const worktree of worktrees.slice(0, 2)) {
		home.write(`${worktree}/${memory}/MEMORY.md`, `${text}- Herons stand still\n`);
	}

	const places = async word => {
		const {stdout} = await home.run(['who', word]);
		return stdout.match(/(?<=^keeper · ).*?(?= {2})/gm);
	};

	expect(await places('quokkas')).toEqual(['app']);
	expect(await places('herons')).toEqual(['app (worktree one)']);
	expect(await places('keeper')).toEqual(['app', 'app (worktree one)']);
	const findings = await diagnose(home);
	expect(findings.filter(finding => finding.includes('dead-link'))).toEqual([`warning dead-link work/app/${memory}/MEMORY.md`]);

	const picker = await openPicker(home);
	await picker.press('tab');
	await picker.waitFor('differs from the main');
	expect(selected(picker.screen())).not.toContain('worktree');
	await picker.press('down', 'enter');
	await picker.waitFor(/Differs from the main checkout[^]*\+ - Herons stand still/);
});

test('fixing the main checkout ends a finding, and a worktree is blamed only for its own', async () => {
	const {home, worktrees: [, busy]} = await homeWithWorktrees('idle', 'busy');
	home.write(`${busy}/${memory}/MEMORY.md`, `${text}- [Mine](mine.md)\n`);
	const own = [`warning dead-link ${busy}/${memory}/MEMORY.md`, `warning memory-split ${busy}/${memory}`];
	const warnings = async () => {
		const findings = await diagnose(home);
		return findings.filter(finding => finding.startsWith('warning'));
	};

	expect(await warnings()).toEqual([`warning dead-link work/app/${memory}/MEMORY.md`, ...own]);

	home.write(`work/app/${memory}/MEMORY.md`, '- Wombats sleep by day\n');
	expect(await warnings()).toEqual(own);
	await git(home, 'work/app', 'commit', '--all', '--message', 'Correct it');
	await git(home, 'work/app', 'worktree', 'remove', '--force', home.at(busy));
	expect(await warnings()).toEqual([]);
	expect(await home.run(['agents'])).toMatchObject({stdout: expect.stringMatching(/worktree idle[^]*an older copy/)});
	for (const command of ['who', 'search']) {
		expect(await home.run([command, 'quokkas'])).toMatchObject({exitCode: 1});
	}
});

test('a worktree that has learned something does not bring back what the main checkout corrected', async () => {
	const home = homeWith({
		'work/app/.claude/agents/keeper.md': definition('keeper', 'memory: project'),
		'work/app/src/a.ts': 'export {};\n',
		[`work/app/${memory}/MEMORY.md`]: `\uFEFF${text}- See src/a.ts\n- [Kept](kept.md)`,
		[`work/app/${memory}/kept.md`]: 'Kept.\n',
		[`work/app/${memory}/stray.md`]: 'Stray.\n',
	});
	await commitAll(home);
	await git(home, 'work/app', 'rm', 'src/a.ts');
	await commitAll(home);
	const [busy, pruned] = [await addWorktree(home, 'busy'), await addWorktree(home, 'pruned')];
	fs.appendFileSync(home.at(busy, memory, 'MEMORY.md'), '\n- Herons stand still\n');
	fs.rmSync(home.at(pruned, memory, 'kept.md'));
	home.write(`work/app/${memory}/MEMORY.md`, '- [Kept](kept.md)\n- [Stray](stray.md)\n');

	const findings = await diagnose(home);
	expect(findings.filter(finding => !finding.includes('uncommitted'))).toEqual([`warning dead-link ${pruned}/${memory}/MEMORY.md`, `warning memory-split ${busy}/${memory}`]);
	expect(await home.json(['search', 'herons'])).toMatchObject([{path: home.at(busy, memory, 'MEMORY.md')}]);
	expect(await home.run(['search', 'quokkas'])).toMatchObject({exitCode: 1});
});

test('a note that went with a worktree is pointed to, until it reaches the main checkout', async () => {
	const {home, worktrees: [worktree]} = await homeWithWorktrees('one');
	const session = new Transcript(home, {cwd: home.at(worktree)}).prompt('Remember it');
	wrote(session, home, `${worktree}/${memory}/badgers.md`, 'Badgers dig at night\n').reply('Saved.').save();
	await git(home, 'work/app', 'worktree', 'remove', '--force', home.at(worktree));

	const {stderr, exitCode} = await home.run(['who', 'badgers']);
	expect(exitCode).toBe(1);
	expect(stderr).toContain('went with a removed worktree');
	const command = /ccmuster (show .*)/.exec(stderr)[1].split(' ');
	expect(await home.run(command)).toMatchObject({stdout: expect.stringContaining('Badgers dig at night')});
	expect(await diagnose(home)).toContain(`note memory-stranded work/app/${memory}`);

	const server = await connect(home, {cwd: home.at('work/app')});
	expect(await server.call('who_knows', {query: 'badgers'})).toMatchObject({text: expect.stringContaining(session.id)});
	await server.close();

	home.write(`work/app/${memory}/badgers.md`, 'Badgers dig at dusk\n');
	expect(await diagnose(home)).not.toContain(`note memory-stranded work/app/${memory}`);
});
