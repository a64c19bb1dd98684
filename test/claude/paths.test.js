import {expect, onTestFinished, test, vi} from 'vitest';
import {findProjectRoot} from '../../source/claude/paths.js';
import {createHome} from '../helpers/home.js';

test.each([
	['work/repo/.worktrees/2', 'work/repo'],
	['work/repo/.worktrees/ana/fix', 'work/repo'],
	['work/repo.worktrees/x', 'work/repo'],
	['work/repo/.claude/worktrees/x', 'work/repo'],
	['work/repo/packages/gone', 'work/repo'],
	['work/gone/.worktrees/2', 'work/gone'],
	['work/gone', 'work/gone'],
	['.worktrees/2', '.worktrees/2'],
])('the removed directory %s is in the project %s, even where the home is a repository', (directory, project) => {
	const home = createHome();
	vi.stubEnv('HOME', home.path);
	onTestFinished(() => vi.unstubAllEnvs());
	home.write('.git/HEAD', '');
	home.write('work/repo/.git/HEAD', '');
	expect(findProjectRoot(home.at(directory))).toBe(home.at(project));
});

test('a worktree that was recorded on Windows is known by its name', () => {
	expect(findProjectRoot(String.raw`C:\work\repo\.worktrees\2`)).toBe(String.raw`C:\work\repo`);
});
