import {once} from 'node:events';
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {createHome} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';

const showcase = 'Payments: webhook dedupe';

/** Runs some code in the program's process before it starts. */
function preloading(home, code) {
	return {NODE_OPTIONS: `--require ${home.write('preload.cjs', code)}`};
}

test('lists a fleet with every kind and state of session', async () => {
	const rows = await createHome().json(['--demo', 'list']);
	const titled = title => rows.find(row => row.title === title);
	expect(new Set(rows.map(row => row.kind))).toEqual(new Set(['interactive', 'headless', 'background']));
	expect(new Set(rows.map(row => row.state))).toEqual(new Set(['running', 'interrupted', 'closed', 'expired']));
	expect(new Set(rows.map(row => row.status))).toEqual(new Set(['busy', 'idle', 'waiting', null]));
	expect(rows.filter(row => row.firstPrompt.startsWith('Audit our dependencies'))).toHaveLength(12);
	expect(titled('weekly-cost-report').ending).toBe('failed');
	expect(titled('Checkout outage post-mortem').pinned).toBe(true);
	expect(Math.round((Date.parse(titled('Fix checkout rounding error').expiresAt) - Date.now()) / 86_400_000)).toBe(2);
});

test('has a session in each position that needs telling', async () => {
	const rows = await createHome().json(['--demo', 'list']);
	const titled = title => rows.find(row => row.title === title);
	expect(rows.map(row => row.failure).filter(Boolean)).toEqual(['api-error', 'rate-limit', 'max-turns', 'budget']);
	expect(titled('Redirect the old v1 pages')).toMatchObject({waitingFor: 'permission', pending: expect.stringContaining('npm run deploy')});
	expect(titled('renew-certificates').denied).toBe(2);
	expect(titled('Shrink the product page images').recap).toContain('category pages');
	expect(titled('auth-refactor').tasks).toHaveLength(3);
	expect(titled('postgres-17-upgrade')).toMatchObject({backgroundShells: ['Tunnel to the staging database'], schedules: [{cron: '*/30 * * * *'}]});
	expect(titled('Bundle only the icons that we use').team).toMatchObject({lead: titled('Halve the JavaScript bundle').id, member: 'icons'});
	expect(titled('Fix checkout rounding error').tag).toBe('billing');
});

test('has net changes, a commit, and a run that records what it knew', async () => {
	const home = createHome();
	const changes = await home.json(['--demo', 'changes', showcase]);
	expect(changes.map(({type, net, sha}) => type === 'file' ? net : sha)).toEqual([true, true, true, true, '9f3c2ab']);
	const [{given, notesRead, notesWritten}] = await home.json(['--demo', 'memory', 'code-reviewer', '--at', showcase]);
	expect(given.index).toMatch(/^- \[Small migrations/);
	expect([notesRead, notesWritten]).toEqual([['small-migrations.md'], ['webhook-ledger.md', 'MEMORY.md']]);
});

test.for([5, 150, 25.1 * 60, 26 * 60, 3600, 5 * 86_400, 400 * 86_400])('has the same interruptions %d seconds after boot', async uptime => {
	const home = createHome();
	const {stdout} = await home.run(['--demo', 'list', 'is:interrupted'], {env: preloading(home, `require('node:os').uptime = () => ${uptime};`)});
	expect(stdout.match(/interrupted\??$/gm)).toEqual(['interrupted', 'interrupted', 'interrupted', 'interrupted?']);
});

test('does not take its own flags for those of a running session', async () => {
	const {stdout, stderr} = await createHome().run(['--demo', 'resume', showcase, '--fork']);
	expect(stdout).toContain('--fork-session');
	expect(stderr).not.toMatch(/--demo|flags unknown/);
});

test('shows a session by the id that an earlier run listed', async () => {
	const home = createHome();
	const [{id, title}] = await home.json(['--demo', 'list', 'pr:482']);
	const {stdout} = await home.run(['--demo', 'show', id, '--tools', '--thinking']);
	expect(title).toBe(showcase);
	for (const text of ['~/work/shop-api', 'Why orders ship twice', 'image/png', 'looks like a timeout', '12 passed', 'code-reviewer', 'compacted']) {
		expect(stdout).toContain(text);
	}

	expect(stdout).not.toContain('Use Redis');
});

test('has notes with writers, and a match past a cut-off', async () => {
	const home = createHome();
	const agents = await home.json(['--demo', 'agents']);
	expect(new Set(agents.map(agent => agent.scope))).toEqual(new Set(['user', 'project', 'local', 'auto', null]));
	expect(new Set(agents.flatMap(agent => agent.notes).map(note => note.writtenBy.length))).toEqual(new Set([1]));
	const [tester] = await home.json(['--demo', 'agents', 'webhook', 'retries']);
	expect(tester).toMatchObject({agent: 'test-writer', truncated: true, matches: [{injected: false}, {injected: false}]});
});

test('gives the doctor its faults to find', async () => {
	const findings = await createHome().json(['--demo', 'doctor']);
	expect(findings.map(({check}) => check)).toEqual(expect.arrayContaining(['index-cut-off', 'index-nearly-full', 'memory-split', 'memory-adds-write', 'memory-value-ignored', 'dead-link']));
});

test('neither reads nor writes the user’s own set-up', async () => {
	const home = createHome();
	new Transcript(home).prompt('A private matter').save();
	const before = fs.readdirSync(home.path, {recursive: true});
	const env = {CLAUDE_CONFIG_DIR: home.claudeDir, XDG_CACHE_HOME: home.at('cache'), XDG_DATA_HOME: home.at('data'), CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1'};
	expect(await home.json(['--demo', 'list', '--exact', 'private', 'matter'], {env})).toEqual([]);
	const agents = await home.json(['--demo', 'agents'], {env});
	expect(JSON.stringify(agents)).not.toMatch(new RegExp(`switched off|${home.path}`));
	expect(fs.readdirSync(home.path, {recursive: true})).toEqual(before);
});

test.for([
	{args: ['list'], exitCode: 0, output: showcase},
	{args: ['show', 'no such session'], exitCode: 1, output: 'no such session'},
])('removes its folder after $args', async ({args, exitCode, output}) => {
	const home = createHome();
	fs.mkdirSync(home.at('tmp'));
	fs.utimesSync(home.at('tmp'), 0, 0);
	const result = await home.run(['--demo', ...args], {env: {TMPDIR: home.at('tmp')}, all: true});
	expect(result).toMatchObject({exitCode, all: expect.stringContaining(output)});
	// The changed time shows that the demo did create something here.
	expect(fs.statSync(home.at('tmp')).mtimeMs).toBeGreaterThan(0);
	expect(fs.readdirSync(home.at('tmp'))).toEqual([]);
});

test.for(['SIGINT', 'SIGHUP', 'SIGKILL'])('removes its folder after %s', async signal => {
	const home = createHome();
	fs.mkdirSync(home.at('tmp'));
	const running = home.run(['--demo', 'list'], {env: {TMPDIR: home.at('tmp'), ...preloading(home, 'if (process.argv.includes("--demo")) setInterval(() => {}, 1000);')}});
	await once(running.stdout, 'data');
	expect(fs.readdirSync(home.at('tmp'))).toHaveLength(1);
	running.kill(signal);
	await running;
	await expect.poll(() => fs.readdirSync(home.at('tmp'))).toEqual([]);
});

test('refuses --claude-dir, and names a temporary folder that it cannot use', async () => {
	const home = createHome();
	expect(await home.run(['--demo', '--claude-dir', home.claudeDir, 'list'])).toMatchObject({exitCode: 2, stdout: '', stderr: expect.stringContaining('cannot be combined')});
	expect(await home.run(['--demo', 'list'], {env: {TMPDIR: home.at('missing')}})).toMatchObject({exitCode: 2, stderr: expect.stringContaining('Set TMPDIR')});
});
