import {expect, test} from 'vitest';
import {createHome, recordedId} from '../helpers/home.js';
import {startClaude} from '../helpers/real-claude.js';

test('a misspelt word from a headless reply in another project leads back into that conversation', async () => {
	const home = createHome().stage('recorded-sessions');
	const claude = await startClaude(home);
	const terminal = await claude.openTerminal({cwd: home.at('work/infra')});
	await terminal.run('ccmuster');
	await terminal.waitFor(/Doctor \d/);
	await terminal.run('travresal');
	expect(await claude.waitUntilOpen(recordedId('headless-named'))).toMatchObject({cwd: home.at('work/shop-api')});
	await terminal.waitFor(/Claude Code[^]*path traversal fix/);
});

test('a question opens the message that it is about, and enter resumes that session', async () => {
	const home = createHome().stage('recorded-sessions');
	const claude = await startClaude(home);
	const terminal = await claude.openTerminal({cwd: home.at('work/infra')});
	await terminal.run('ccmuster');
	await terminal.waitFor(/Doctor \d/);
	await terminal.tmux('send-keys', '-l', 'where did we fix the path traversals?');
	await terminal.waitFor(/traversals\?.*match/);
	await terminal.press('C-o');
	await terminal.waitFor(/path traversal fix[^]*esc back/);
	await terminal.press('Enter');
	expect(await claude.waitUntilOpen(recordedId('headless-named'))).toMatchObject({cwd: home.at('work/shop-api')});
});

test('a session that is being driven can be watched live, and its pane is one key away', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	const {terminal, reply} = await claude.converse('Plan the migration', {cwd: claude.project('shop')});
	claude.script({when: 'Now the rollback', replies: ['Keep the old table for a week.']});
	const pane = await terminal.tmux('display', '-p', '#{pane_id}');
	await terminal.tmux('new-window', 'ccmuster');
	await terminal.waitFor('1 running');
	await terminal.press('C-o');
	expect(await terminal.waitFor('following')).toContain(reply);

	await terminal.tmux('send-keys', '-t', pane, '-l', 'Now the rollback');
	await expect.poll(() => terminal.screen('-t', pane)).toContain('Now the rollback');
	await terminal.tmux('send-keys', '-t', pane, 'Enter');
	await terminal.waitFor(/Keep the old table for a week[^]*following/);

	await terminal.press('Enter');
	await expect.poll(() => terminal.tmux('display', '-p', '#{pane_id}')).toBe(pane);
});

test('a permission prompt turns its row to waiting, enter goes there, and an answer turns it back', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	const {terminal} = await claude.converse('Plan the migration', {cwd: claude.project('shop'), args: ['--permission-mode', 'manual']});
	claude.script({when: 'Apply it', replies: [{tool: 'Bash', input: {command: 'touch migrated'}}, 'It is applied.']});
	const currentPane = () => terminal.tmux('display', '-p', '#{pane_id}');
	const pane = await currentPane();
	const openPicker = async () => {
		await terminal.tmux('new-window', 'ccmuster');
		await terminal.waitFor(/Doctor \d[^]*○ idle/);
		return currentPane();
	};

	// Enter ends a picker, so another one watches.
	const watcher = await openPicker();
	await openPicker();
	const watched = () => terminal.screen('-t', watcher);

	await terminal.tmux('send-keys', '-t', pane, '-l', 'Apply it');
	await expect.poll(() => terminal.screen('-t', pane)).toContain('Apply it');
	await terminal.tmux('send-keys', '-t', pane, 'Enter');
	await expect.poll(watched).toMatch(/Needs you.*\n ❯ Plan the migration +▲ waiting.*\n +└ Bash: touch migrated/);

	await terminal.waitFor('enter go to its pane');
	await terminal.press('Enter');
	await expect.poll(currentPane).toBe(pane);
	await terminal.waitFor('Do you want to proceed?');
	// Claude Code ignores a key that comes just after it has asked.
	await expect.poll(async () => {
		await terminal.press('Enter');
		return claude.processes()[0].status;
	}).not.toBe('waiting');
	// The row and its preview reload separately, so either may show the change a frame before the other.
	await expect.poll(watched).toMatch(/❯ Plan the migration +(?:● busy|▲ finished)/);
	await expect.poll(watched).not.toContain('▲ waiting');
});
