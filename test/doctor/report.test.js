// What the doctor makes much of, and how it lays out what it finds.
import {expect, test} from 'vitest';
import {openPicker} from '../helpers/picker.js';
import {
	definition, diagnose, homeWith, numbered,
} from '../memory/setting.js';

const agents = 'work/app/.claude/agents';
const memory = 'work/app/.claude/agent-memory';
const withMemory = (...keys) => definition('a', 'memory: project', ...keys);

test.each([
	['Bash can save', {[`${agents}/a.md`]: withMemory('tools: Read, Bash', 'disallowedTools: Write, Edit')}, []],
	['inherited Bash can save', {[`${agents}/a.md`]: withMemory('disallowedTools: Write, Edit')}, []],
	['one command of Bash cannot', {[`${agents}/a.md`]: withMemory('tools: Read, Bash(git log:*)', 'disallowedTools: Write, Edit')}, ['error cannot-save']],
	['Write adds nothing to Bash', {[`${agents}/a.md`]: withMemory('tools: Read, Bash')}, []],
	['Write is new to a reader', {[`${agents}/a.md`]: withMemory('tools: Read, Grep')}, ['note memory-adds-write']],
	['a document among the agents', {[`${agents}/GUIDE.md`]: '# Our agents\n\n---\n\nHow to write one.'}, ['note definition-skipped']],
	['an agent without front matter', {[`${agents}/a.md`]: '# Reviewer\n\nYou are a reviewer.'}, ['error definition-skipped']],
	['notes of an agent that does without', {[`${agents}/a.md`]: '---\nname: a\ndescription: d\n---\nReview.', [`${memory}/a/MEMORY.md`]: 'x'}, ['note memory-undeclared']],
	['notes of an agent that is told to use them', {[`${agents}/a.md`]: definition('a'), [`${memory}/a/MEMORY.md`]: 'x'}, ['error memory-undeclared']],
	['the stub of a replaced note', {[`${agents}/a.md`]: withMemory(), [`${memory}/a/MEMORY.md`]: 'x', [`${memory}/a/b.md`]: '# Deprecated: see c.md'}, ['note note-unlisted']],
	['a huge note', {[`${agents}/a.md`]: withMemory(), [`${memory}/a/MEMORY.md`]: 'See b.md', [`${memory}/a/b.md`]: 'word '.repeat(41_600)}, ['note note-large']],
])('%s', async (_, files, expected) => {
	const findings = await diagnose(homeWith(files));
	expect(findings.map(finding => finding.replace(/ \S+$/, ''))).toEqual(expected);
});

function untidyHome() {
	return homeWith({
		...Object.fromEntries(['small', 'large', 'untidy'].map(name => [`${agents}/${name}.md`, definition(name, 'memory: project', 'tools: Read')])),
		[`${memory}/small/MEMORY.md`]: numbered(202),
		[`${memory}/large/MEMORY.md`]: numbered(300),
		[`${memory}/large/stray.md`]: 'x',
		[`${memory}/untidy/MEMORY.md`]: 'x',
		...Object.fromEntries([1, 2, 3, 4, 5, 6].map(number => [`${memory}/untidy/note-${number}.md`, 'x'])),
	});
}

test('findings are grouped by memory, the costliest first, and those of one kind are folded', async () => {
	const home = untidyHome();
	const {stdout} = await home.run(['doctor']);
	expect(stdout.match(/^\S.*?(?= ─|$)/gm)).toEqual([
		'large · app',
		'✗ error  index-cut-off',
		'! warning  note-unlisted',
		'small · app',
		'✗ error  index-cut-off',
		'untidy · app',
		'! 6 warnings  note-unlisted',
		'Suggestions',
		'○ 3 suggestions  memory-adds-write',
		'2 errors · 7 warnings · 3 suggestions',
	]);
	expect(stdout).toContain('and 2 more. `ccmuster doctor note-unlisted` lists each.');
	expect(await home.json(['doctor'])).toHaveLength(12);

	const named = await home.run(['doctor', 'note-unlisted']);
	expect(named.stdout.match(/^[✗!○] .*/gm)).toEqual(Array.from({length: 7}, () => '! warning  note-unlisted'));
	expect(await home.run(['doctor', 'memory-adds-write'])).toMatchObject({exitCode: 0});
	expect(await home.run(['doctor', 'dead-links'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('Did you mean dead-link?')});
});

test('the picker folds them too, and finds and shows what is folded', async () => {
	const picker = await openPicker(untidyHome());
	await picker.press('shift+tab');
	await picker.waitFor('6 warnings · untidy · app');
	await picker.type('note-6.md');
	await picker.press('enter');
	await picker.waitFor(/6 warnings {2}note-unlisted[^]*note-1\.md[^]*note-2\.md/);
});
