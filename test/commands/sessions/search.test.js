import {afterAll, beforeAll, expect, test} from 'vitest';
import {Home, recordedId} from '../../helpers/home.js';

const home = new Home();
beforeAll(() => home.stage('recorded-sessions', 'recorded-memory').run(['index']));
afterAll(() => home.remove());

test('sessions and memory come together, each with its snippet', async () => {
	const rows = await home.json(['search', '"finance reconciles"']);
	expect(rows.find(({type}) => type === 'session').snippet).toContain('finance reconciles');
	expect(rows.find(({type}) => type === 'memory')).toMatchObject({
		agent: 'code-reviewer', scope: 'project', path: expect.stringMatching(/\.md$/), line: expect.any(Number), snippet: expect.stringContaining('finance reconciles'), match: 'exact',
	});
});

test('text gives a session’s id, and a note’s file and line', async () => {
	const {stdout, exitCode} = await home.run(['search', '"finance reconciles"']);
	expect(exitCode).toBe(0);
	expect(stdout).toMatch(/^[\da-f]{8} {2}\S/m);
	expect(stdout).toMatch(/^memory +code-reviewer.*\n.*\n +~[\\/].*\.md:\d+$/m);
});

test('a typo is forgiven and said to be, unless --exact', async () => {
	const {stdout, stderr} = await home.run(['search', 'travresal']);
	expect(stdout).toContain(recordedId('headless-named').slice(0, 8));
	expect(stderr).toContain('1 near match for “traversal”');
	expect(await home.run(['search', 'travresal', '--exact'])).toMatchObject({exitCode: 1, stdout: '', stderr: expect.stringContaining('Nothing matches')});
});

test('--limit cuts the rows short and says so', async () => {
	expect(await home.json(['search', 'the', '--limit', '2'])).toHaveLength(2);
	expect(await home.run(['search', 'the', '--limit', '2'])).toMatchObject({stderr: expect.stringContaining('--limit shows more')});
});

test('without a query it says how it is used', async () => {
	expect(await home.run(['search'])).toMatchObject({exitCode: 2, stdout: '', stderr: expect.stringContaining('Say what to search for.')});
});
