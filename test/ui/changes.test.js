import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {createHome, fixtures} from '../helpers/home.js';
import {openPicker, selected} from '../helpers/picker.js';
import {Transcript} from '../helpers/transcript.js';

const recorded = JSON.parse(fs.readFileSync(path.join(fixtures, 'recorded-fleet/expected.json'), 'utf8'));
const [id, {commits}] = Object.entries(recorded).find(([, session]) => session.changedFiles);

async function openChanges(home, query) {
	const picker = await openPicker(home, {query, rows: 40});
	await picker.press('ctrl+o', 'c');
	await picker.waitFor(/files? changed/);
	return picker;
}

async function select(picker, pattern) {
	await expect.poll(async () => {
		const row = selected(picker.screen());
		await (pattern.test(row) || picker.press('j'));
		return row;
	}).toMatch(pattern);
}

const write = (transcript, name, content) => transcript
	.tool('Write', {file_path: path.join(transcript.cwd, name), content}, 'Created', {toolUseResult: {type: 'create'}});

test('lists files and commits above the diffs, which are in syntax colours', async () => {
	const picker = await openChanges(createHome().stage('recorded-fleet'), id);
	expect(picker.screen()).toMatch(/4 files changed · \+7 -5 · 2 commits[^]*src\/invoice\.js +\+3 -3[^]*through the shell[^]*let cents/);
	expect(picker.screen()).not.toMatch(/ at \d/);
	await select(picker, /src\/invoice\.js/);
	await picker.press('enter');
	expect(await picker.waitFor('read the turn')).not.toContain('files changed');
	expect(picker.rawScreen()).toContain('\u001B[38;5;69mMath');
	await picker.press('enter');
	await picker.waitFor(/▌ ▾ Edit src\/invoice\.js/);
	await picker.press('esc', 'esc');
	expect(selected(await picker.waitFor('files changed'))).toContain('src/invoice.js');
});

test('a commit, and a subagent’s edit, lead to the call that made them', async () => {
	const picker = await openChanges(createHome().stage('recorded-fleet'), id);
	await select(picker, new RegExp(commits[0].subject));
	await picker.press('enter');
	await picker.waitFor(/▌ ▾ Bash .*git /);
	await picker.press('esc');
	await select(picker, /by general-purpose/);
	await picker.press('enter');
	await picker.waitFor(/› general-purpose[^]*▌ ▾ Edit readme\.md/);
});

test('long diffs open a file at a time, and lead to their turn from any line', async () => {
	const home = createHome();
	write(new Transcript(home).prompt('Go'), 'big.txt', 'row\n'.repeat(2500)).save();
	const picker = await openChanges(home);
	expect(picker.screen()).not.toContain('+ row');
	await picker.press('enter', 'G');
	await picker.waitFor(/2500 \+ row[^]*shell changes are not seen/);
	await picker.press('enter');
	await picker.waitFor('▾ Write big.txt');
});

test('says when nothing changed, and follows the session', async () => {
	const home = createHome();
	const session = new Transcript(home).prompt('Go').reply('Gone').save();
	const picker = await openChanges(home);
	expect(picker.screen()).toContain('No file changed');
	write(session, 'new.js', 'let a;\n').save();
	await picker.refresh();
	await picker.waitFor(/new\.js +\+1 · new/);
});

test.each([
	['file:invoice.js', /▌ ▾ Edit src\/invoice\.js/],
	['file:readme.md', /› general-purpose[^]*▌ ▾ Edit readme\.md/],
	[`commit:${commits.find(({quiet}) => !quiet).sha}`, new RegExp(`[▌❯] │ .*${commits.find(({quiet}) => !quiet).sha.slice(0, 7)}`)],
])('%s opens at its message', async (query, pattern) => {
	const picker = await openPicker(createHome().stage('recorded-fleet'), {query});
	await picker.press('ctrl+o');
	expect(await picker.waitFor('esc back')).toMatch(pattern);
});

test('opens from the list, and goes back to it', async () => {
	const picker = await openPicker(createHome().stage('recorded-fleet'), {query: id});
	await picker.press('ctrl+f');
	await picker.waitFor('4 files changed');
	await picker.press('esc');
	await picker.waitFor('Doctor');
});
