// Memory that was written where nothing loads it.
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {projectFolderName} from '../../source/claude/paths.js';
import {Transcript} from '../helpers/transcript.js';
import {
	diagnose, git, homeWith, ranIn, wrote,
} from '../memory/setting.js';

test('a MEMORY.md that Claude wrote in the wrong place is reported, with the right one', async () => {
	const home = homeWith();
	const folder = `.claude/projects/${projectFolderName(home.at('work/my_app'))}`;
	const wrong = ['work/my_app/memory/MEMORY.md', `${folder}/MEMORY.md`, `${folder.replace(/-app$/, '_app')}/memory/MEMORY.md`];
	const session = new Transcript(home, {cwd: home.at('work/my_app')}).prompt('Remember these');
	for (const name of [...wrong, `${folder}/memory/MEMORY.md`, 'work/my_app/test/fixtures/MEMORY.md', 'work/my_app/.claude/MEMORY.md']) {
		wrote(session, home, name, name === wrong[2] ? '- Badgers dig\n' : '- Otters swim\n');
	}

	session.save();
	fs.rmSync(home.at('work/my_app/.claude/MEMORY.md'));
	const findings = await home.json(['doctor']);
	expect(findings.map(({path}) => path).sort()).toEqual(wrong.map(name => home.at(name)).sort());
	expect(findings).toMatchObject(wrong.map(() => ({check: 'memory-misplaced', severity: 'warning', fix: expect.stringContaining(`~/${folder}/memory,`)})));
	expect(await home.json(['who', 'badgers'])).toMatchObject([{lastInjectedLine: 0, matches: [{injected: false}], problem: expect.stringContaining('not loaded')}]);

	home.write('work/my_app/CLAUDE.md', 'Read memory/MEMORY.md before you start.');
	expect(await diagnose(home)).not.toContain(`warning memory-misplaced ${wrong[0]}`);
});

test('auto memory under a subfolder’s name is not loaded, and neither is that of a project which is gone', async () => {
	const home = homeWith();
	await git(home, 'work/app', 'init');
	const [subfolder, moved] = ['work/app/api', 'work/moved'].map(directory => {
		ranIn(home, directory);
		const folder = `.claude/projects/${projectFolderName(home.at(directory))}/memory`;
		home.write(`${folder}/MEMORY.md`, '- Otters swim\n');
		return folder;
	});
	fs.rmdirSync(home.at('work/moved'));
	expect(await diagnose(home)).toEqual([`note memory-stranded ${moved}`, `warning memory-misplaced ${subfolder}/MEMORY.md`]);
	expect(await home.json(['who', 'otters'])).toMatchObject([{matches: [{injected: false}]}, {matches: [{injected: false}]}]);
});
