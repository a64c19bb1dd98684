import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {projectFolderName} from '../../source/claude/paths.js';
import {checkNames} from '../../source/doctor/check-names.js';
import {writePidFile} from '../helpers/fleet.js';
import {fixtures, root} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';
import {
	definition, diagnose, git, give, homeWith, link, numbered, ranIn, recordedHome,
} from '../memory/setting.js';

const agents = 'work/app/.claude/agents';
const memory = 'work/app/.claude/agent-memory';
const agentA = {[`${agents}/a.md`]: definition('a', 'memory: project')};

test('every planted fault is reported, and nothing else', async () => {
	const home = await recordedHome();
	const shop = 'work/shop-api/.claude';
	const stray = 'work/shop-api/packages/billing/.claude/agent-memory/code-reviewer';
	expect(await diagnose(home)).toEqual([
		`error cannot-save ${shop}/agents/auditor.md`,
		`error index-cut-off ${shop}/agent-memory/test-writer/MEMORY.md`,
		`error memory-value-ignored ${shop}/agents/planner.md`,
		`note memory-adds-write ${shop}/agents/code-reviewer.md`,
		`note memory-orphan ${shop}/agent-memory/db-expert`,
		...['code-reviewer', 'db-expert', 'test-writer'].map(name => `note project-memory-uncommitted ${shop}/agent-memory/${name}`),
		`note project-memory-uncommitted ${stray}`,
		`warning dead-link ${shop}/agent-memory/db-expert/MEMORY.md`,
		`warning local-memory-not-ignored ${shop}/agent-memory-local/debugger`,
		`warning memory-split ${stray}`,
		`warning note-unlisted ${shop}/agent-memory/db-expert/reference_schema_board.md`,
	]);

	const {stdout, exitCode} = await home.run(['doctor']);
	expect(exitCode).toBe(1);
	expect(stdout).toContain('never sees the last 14 lines of its MEMORY.md, from line 201 on: “search case 199');
	expect(stdout).toMatch(/3 errors · 4 warnings · 6 suggestions$/);
});

test('a healthy set-up gets only notes', async () => {
	const home = homeWith({
		[`${agents}/a.md`]: '---\nname: a\ndescription: d\ntools: Read, Write\nmemory: project\n---\nReview.',
		[`${agents}/README.md`]: '# Our agents',
		[`${memory}/a/MEMORY.md`]: `- [One](one.md), with [[later]]\nMore in \`two.md\`, ./three.md and .claude/agent-memory/a/four.md.\n- [Design](docs/design.md)\n${numbered(156)}`,
		'work/app/docs/design.md': 'x',
		[`${memory}/a/one.md`]: 'See [the guide](docs/guide.md).',
		[`${memory}/a/two.md`]: 'x',
		[`${memory}/a/three.md`]: 'x',
		[`${memory}/a/four.md`]: 'x',
	});
	expect(await diagnose(home)).toEqual([`note memory-not-prompted ${agents}/a.md`]);
	expect(await home.run(['doctor'])).toMatchObject({exitCode: 0, stdout: expect.stringContaining('Nothing is wrong')});
});

test('each definition that Claude Code skipped, or ran without its memory, is reported', async () => {
	const folder = path.join(fixtures, 'agent-definition-cases');
	const cases = Object.entries(JSON.parse(fs.readFileSync(path.join(folder, 'expected.json'), 'utf8')));
	const home = homeWith(Object.fromEntries(cases.map(([name]) => [`${agents}/${name}`, fs.readFileSync(path.join(folder, name))])));
	const findings = await home.json(['doctor']);
	const reported = check => findings.filter(finding => finding.check === check).map(finding => path.basename(finding.path)).sort();
	expect(reported('definition-skipped')).toEqual(cases.filter(([, {loaded}]) => !loaded).map(([name]) => name).sort());
	expect(reported('memory-value-ignored')).toEqual(cases.filter(([name, {loaded, memoryScope}]) => loaded && !memoryScope && name !== 'tools-no-memory.md').map(([name]) => name).sort());
});

test.each([
	[`warning index-nearly-full ${memory}/a/MEMORY.md`, {...agentA, [`${memory}/a/MEMORY.md`]: numbered(160)}],
	[`warning index-nearly-full ${memory}/a/MEMORY.md`, {...agentA, [`${memory}/a/MEMORY.md`]: 'x'.repeat(20_000)}],
	[`error memory-unreadable ${memory}/a/MEMORY.md`, {...agentA, [`${memory}/a/MEMORY.md/b.md`]: 'x'}],
	[`error index-misnamed ${memory}/a/memory.md`, {...agentA, [`${memory}/a/memory.md`]: 'x'}],
	[`warning note-unlisted ${memory}/a/b.md`, {...agentA, [`${memory}/a/MEMORY.md`]: 'See db.md', [`${memory}/a/b.md`]: 'x'}],
	[`warning note-unlisted ${memory}/a/b.md`, {...agentA, [`${memory}/a/MEMORY.md`]: 'See v1.b.md', [`${memory}/a/b.md`]: 'x'}],
	[`warning note-unlisted ${memory}/a/web/b.md`, {...agentA, [`${memory}/a/MEMORY.md`]: '[B](api/b.md)', [`${memory}/a/api/b.md`]: 'x', [`${memory}/a/web/b.md`]: 'x'}],
	['warning settings-unreadable work/app/.claude/settings.local.json', {'work/app/.claude/settings.local.json': '{"autoMemoryEnabled": false,}'}],
	[`error memory-undeclared ${memory}/a`, {[`${agents}/a.md`]: definition('a', 'memory: user'), [`${memory}/a/MEMORY.md`]: 'x'}],
	[`warning memory-shared ${memory}/---`, {[`${agents}/1.md`]: definition('审查员', 'memory: project'), [`${agents}/2.md`]: definition('测试员', 'memory: project'), [`${memory}/---/MEMORY.md`]: 'x'}],
	[`warning memory-shared ${agents}/1.md`, {[`${agents}/1.md`]: definition('a-b', 'memory: user'), [`${agents}/2.md`]: definition('a.b', 'memory: user')}],
	[`warning definition-duplicate ${agents}/a.md`, {...agentA, [`${agents}/z.md`]: definition('a')}],
	[`error cannot-save ${agents}/a.md`, {[`${agents}/a.md`]: definition('a', 'memory: user', 'disallowedTools: [Write, Bash]')}],
	[`warning memory-isolated ${agents}/a.md`, {[`${agents}/a.md`]: definition('a', 'memory: local', 'isolation: worktree')}],
	['error memory-off .claude/settings.json', {...agentA, '.claude/settings.json': '{"autoMemoryEnabled": false}'}],
	['warning memory-off .claude/settings.json', {'.claude/settings.json': '{"autoMemoryEnabled": false}'}],
	['error memory-off work/app/.claude/settings.json', {...agentA, 'work/app/.claude/settings.json': '{"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}'}],
])('%s', async (finding, files) => {
	expect(await diagnose(homeWith(files))).toEqual([finding]);
});

test('the variable switches memory off, or on against a setting', async () => {
	const home = homeWith({...agentA, [`${memory}/a/MEMORY.md`]: 'x'});
	const given = value => ({env: {CLAUDE_CODE_DISABLE_AUTO_MEMORY: value}});
	expect(await diagnose(home, given('TRUE'))).toEqual(['error memory-off .claude']);
	expect(await home.json(['agents'], given('1'))).toMatchObject([{lastInjectedLine: 0}]);

	home.write('.claude/settings.json', '{"autoMemoryEnabled": false}');
	expect(await diagnose(home, given('0'))).toEqual([]);

	home.write('work/app/.claude/settings.local.json', '{"autoMemoryEnabled": true}');
	expect(await diagnose(home)).toEqual(['warning memory-off .claude/settings.json']);
});

test('a symlink stops project memory, but not user memory', async () => {
	const home = homeWith({
		...agentA, [`${agents}/b.md`]: definition('b', 'memory: project'), '.claude/agents/c.md': definition('c', 'memory: user'), 'elsewhere/MEMORY.md': 'x',
	});
	link(home, `${memory}/a`, 'elsewhere');
	link(home, `${memory}/b/MEMORY.md`, 'elsewhere/MEMORY.md');
	link(home, '.claude/agent-memory/c', 'elsewhere');
	expect(await diagnose(home)).toEqual([`error memory-symlink ${memory}/a`, `error memory-symlink ${memory}/b`]);
});

test('a worktree is a split only once it has notes of its own', async () => {
	const home = homeWith({...agentA, [`${memory}/a/MEMORY.md`]: '- one\n'});
	for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start'], ['worktree', 'add', '../side']]) {
		await git(home, 'work/app', ...args);
	}

	ranIn(home, 'work/side');
	expect(await diagnose(home)).toEqual([]);

	home.write('work/side/.claude/agent-memory/a/MEMORY.md', '- one\n- two\n');
	expect(await diagnose(home)).toContain('warning memory-split work/side/.claude/agent-memory/a');
});

test('auto memory of a project that has gone is noted', async () => {
	const home = homeWith();
	ranIn(home, 'work/moved');
	fs.rmdirSync(home.at('work/moved'));
	const folder = `.claude/projects/${projectFolderName(home.at('work/moved'))}/memory`;
	home.write(`${folder}/MEMORY.md`, 'x');
	expect(await diagnose(home)).toEqual([`note memory-stranded ${folder}`]);
});

test.each([
	['at the first line lost', `${numbered(200)}${'😀'.repeat(40)}`, 201, `“${'😀'.repeat(29)}…”`],
	['at a line that is cut in two', 'x'.repeat(30_000), 1, '30,000 characters, and the limit is 25,000'],
])('a cut-off is reported %s', async (_, text, line, words) => {
	const findings = await homeWith({...agentA, [`${memory}/a/MEMORY.md`]: text}).json(['doctor']);
	expect(findings).toMatchObject([{check: 'index-cut-off', line, message: expect.stringContaining(words)}]);
});

test('a definition whose first line says more than `---` is told so', async () => {
	const findings = await homeWith({[`${agents}/a.md`]: definition('a').replace('---', '---yaml')}).json(['doctor']);
	expect(findings).toMatchObject([{check: 'definition-skipped', message: expect.stringContaining('something follows the opening')}]);
});

test('what the index skipped is listed', async () => {
	const home = homeWith();
	const damaged = ranIn(home, 'work/app');
	home.write(damaged.path, '{"type":"user", torn\n', {flag: 'a'});
	const novel = new Transcript(home).prompt('Hello').record({type: 'from-the-future'}).save();
	expect(await diagnose(home)).toEqual([`note records-passed-over ${path.relative(home.path, novel.path)}`, `warning transcript-skipped ${path.relative(home.path, damaged.path)}`]);
});

test('the checks of sessions run with those of memory', async () => {
	const home = homeWith();
	const monthAgo = new Date(Date.now() - (28 * 86_400_000));
	const named = new Transcript(home, {time: monthAgo.getTime()}).prompt('Hello').name('keep me').leave().save();
	fs.utimesSync(named.path, monthAgo, monthAgo);
	expect(await diagnose(home)).toEqual(['note sessions-due .claude/projects', `warning session-expiring ${path.relative(home.path, named.path)}`]);
});

test('the lines that are cut off are quoted without their markup', async () => {
	const home = homeWith({'.claude/agent-memory/keeper/MEMORY.md': `${numbered(200)}## Mail\n- Call \`send\` first\n`});
	expect(await home.json(['doctor', 'index-cut-off'])).toMatchObject([{message: expect.stringContaining('“Mail” and “Call send first”')}]);
});

test('the manual lists every check', () => {
	const folder = path.join(root, 'source/doctor/checks');
	const source = fs.readdirSync(folder).map(name => fs.readFileSync(path.join(folder, name), 'utf8')).join('');
	const checks = [...source.matchAll(/check: ([^,]+),/g)].flatMap(match => match[1].match(/(?<=')[a-z-]+(?=')/g) ?? []);
	const documented = fs.readFileSync(path.join(root, 'docs/doctor.md'), 'utf8').match(/(?<=^\| `)[a-z-]+(?=` \|)/gm);
	expect(new Set(documented)).toEqual(new Set(checks));
	expect(new Set(checkNames)).toEqual(new Set(checks));
});

test('what only looks like a link is no dead one, and a note may be reached through another', async () => {
	const home = homeWith(Object.fromEntries(Object.entries({
		'MEMORY.md': [
			'<!-- Format: - [Title](file.md)',
			'- [Retired](retired.md) -->',
			'Write entries as `- [Title](name.md)`. Trim with [[:space:]].',
			'- [Soil](soil%20notes.md#clay)',
			'- [Pests](pests/INDEX.md)',
			'- See [[frost-dates]] <!-- never closed',
		].join('\r\n'),
		'soil notes.md': 'Clay.',
		'pests/INDEX.md': '- [Wasps](wasps.md)',
		'pests/wasps.md': 'Traps. [Back](INDEX.md)',
		'frost.md': '---\nname: frost-dates\n---\nMay.',
		'stray.md': 'Lost, and links to [itself](stray.md).',
	}).map(([name, text]) => [`.claude/projects/-orchard/memory/${name}`, text])));
	expect(await diagnose(home)).toEqual(['warning note-unlisted .claude/projects/-orchard/memory/stray.md']);
});

test('a definition or a note that is a dangling link names its target', async () => {
	const home = homeWith({...agentA, [`${memory}/a/MEMORY.md`]: 'x'});
	link(home, `${agents}/b.md`, 'dotfiles/b.md');
	link(home, `${memory}/a/n.md`, 'dotfiles/b.md');
	const findings = await home.json(['doctor']);
	expect(findings.map(({check}) => check)).toEqual(['definition-skipped', 'memory-unreadable']);
	for (const {message, fix} of findings) {
		expect(message).toContain(`it links to ${home.at('dotfiles/b.md')}, which does not exist`);
		expect(fix).toContain('remove the link');
	}
});

test('a session with an old MEMORY.md is reported while it is open', async () => {
	const home = homeWith({...agentA, [`${memory}/a/MEMORY.md`]: '- old\n- new'});
	const session = new Transcript(home);
	session.record({type: 'agent-setting', agentSetting: 'a', sessionId: session.id}).prompt('Start');
	give(session, {directory: home.at(memory, 'a'), index: '- old'}).reply('Ready.').save();
	expect(await diagnose(home)).toEqual([]);

	writePidFile(session);
	expect(await diagnose(home)).toEqual([`warning index-stale ${memory}/a/MEMORY.md`]);
});
