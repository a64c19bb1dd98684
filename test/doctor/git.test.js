import fs from 'node:fs';
import {execa} from 'execa';
import {expect, test} from 'vitest';
import {
	definition, diagnose, git, homeWith,
} from '../memory/setting.js';

const folders = {project: 'work/app/.claude/agent-memory/a', local: 'work/app/.claude/agent-memory-local/a'};

async function repository(scope, files) {
	const home = homeWith({'work/app/.claude/agents/a.md': definition('a', `memory: ${scope}`), [`${folders[scope]}/MEMORY.md`]: 'one\r\n', ...files});
	await git(home, 'work/app', 'init');
	return home;
}

async function commit(home, ...config) {
	await git(home, 'work/app', ...config, 'add', '.');
	await git(home, 'work/app', 'commit', '-m', 'Notes');
}

test('local memory is reported until it is untracked and ignored, which the fixes bring about', async () => {
	const home = await repository('local');
	await commit(home);
	const [{check, fix}] = await home.json(['doctor']);
	expect(check).toBe('local-memory-tracked');

	const [command, pattern] = fix.split('`').filter((_, index) => index % 2 === 1);
	await execa('sh', ['-c', command], {env: home.env, extendEnv: false});
	expect(await diagnose(home)).toEqual([`warning local-memory-not-ignored ${folders.local}`]);

	home.write('work/app/.gitignore', pattern);
	expect(await diagnose(home)).toEqual([]);
});

test('an empty local memory is judged too, by all of git’s ignore files', async () => {
	const home = await repository('local');
	fs.rmSync(home.at(folders.local, 'MEMORY.md'));
	expect(await diagnose(home)).toEqual([`warning local-memory-not-ignored ${folders.local}`]);

	home.write('.config/git/ignore', 'agent-memory-local/');
	expect(await diagnose(home)).toEqual([]);
});

test('project memory is noted while it is new, staged or changed', async () => {
	const home = await repository('project');
	const pending = [`note project-memory-uncommitted ${folders.project}`];
	expect(await diagnose(home)).toEqual(pending);

	await git(home, 'work/app', '-c', 'core.autocrlf=true', 'add', '.');
	expect(await diagnose(home)).toEqual(pending);

	await git(home, 'work/app', 'commit', '-m', 'Notes');
	expect(await diagnose(home)).toEqual([]);

	home.write(`${folders.project}/MEMORY.md`, 'two\r\n');
	expect(await diagnose(home)).toEqual(pending);
});

test('project memory that is ignored on purpose is left alone', async () => {
	expect(await diagnose(await repository('project', {'work/app/.gitignore': '.claude/'}))).toEqual([]);
});

test('nothing that the repository’s config names is run', async () => {
	const home = await repository('project', {'work/app/.gitattributes': '*.md filter=mark diff=mark'});
	await commit(home);
	const program = home.write('mark', `#!/bin/sh\ntouch ${home.at('ran')}\n`, {mode: 0o755});
	for (const key of ['core.fsmonitor', 'core.pager', 'filter.mark.clean', 'diff.mark.textconv', 'diff.external']) {
		await git(home, 'work/app', 'config', key, program);
	}

	home.write(`${folders.project}/MEMORY.md`, 'two\r\n');
	expect(await diagnose(home)).toEqual([`note project-memory-uncommitted ${folders.project}`]);
	expect(fs.existsSync(home.at('ran'))).toBe(false);

	// The same repository does run it for an ordinary command.
	await git(home, 'work/app', 'ls-files');
	expect(fs.existsSync(home.at('ran'))).toBe(true);
});

test('without git, or with a broken repository, it says so and carries on', async () => {
	const home = await repository('local');
	expect(await home.json(['doctor'], {env: {PATH: home.at('bin')}})).toMatchObject([{check: 'git-unavailable', message: expect.stringContaining('git is not installed')}]);

	fs.rmSync(home.at('work/app/.git/HEAD'));
	expect(await diagnose(home)).toEqual(['note git-unavailable work/app']);
});
