// What agents learned, knew and use, in the picker.
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {fakeClaude} from '../helpers/fleet.js';
import {createHome} from '../helpers/home.js';
import {openPicker, selected} from '../helpers/picker.js';
import {definition, homeWith} from '../memory/setting.js';

const recordedFleet = () => createHome().stage('recorded-fleet');

test('empty memories are one row until it is opened', async () => {
	const home = homeWith({
		'.claude/agents/keeper.md': definition('keeper', 'memory: user'),
		'.claude/agent-memory/keeper/MEMORY.md': '- Quokkas sleep by day\n',
		'.claude/agents/idler.md': definition('idler', 'memory: user'),
		'.claude/agents/loafer.md': definition('loafer', 'memory: user'),
	});
	const picker = await openPicker(home);
	await picker.press('tab');
	expect(await picker.waitFor(/❯ keeper · all projects[^]*▸ 2 empty memories: idler, loafer/)).not.toContain('nothing saved');
	await picker.press('down', 'enter');
	await picker.waitFor(/▾ 2 empty[^]*│ idler[^]*│ loafer/);
	await picker.press('down', 'down', 'left');
	await expect.poll(() => selected(picker.screen())).toContain('▸ 2 empty');
});

test('a memory that lacks a word names it, or says partial where that does not fit', async () => {
	const picker = await openPicker(homeWith({'.claude/agent-memory/keeper/MEMORY.md': '- Quokkas sleep beneath bushes\n'}));
	await picker.press('tab');
	await picker.type('quokkas bushes zeppelin');
	await picker.waitFor('(no “zeppelin”)');
	picker.resize(36, 30);
	await picker.waitFor('partial · ');
});

test('the feed shows a change as a diff, says that it was changed since, and opens the turn', async () => {
	const picker = await openPicker(recordedFleet());
	await picker.press('tab', 'tab');
	await picker.type('agent:schema-keeper MEMORY.md staging');
	await picker.waitFor(/❯ schema-keeper · all projects[^]*changed since/);
	await picker.press('enter');
	await picker.waitFor(/edited MEMORY.md[^]*\+ - \[Note 3][^]*esc back/);
	await picker.press('w');
	await picker.waitFor('MEMORY.md as given');
	await picker.press('esc', 'esc', 'ctrl+o');
	await picker.waitFor(/› schema-keeper[^]*Edit .*MEMORY.md/);
});

test('the feed notices that a note is deleted while it is open', async () => {
	const home = recordedFleet();
	const picker = await openPicker(home);
	await picker.press('tab', 'tab');
	await picker.type('note-3 -MEMORY');
	expect(await picker.waitFor('created note-3.md')).not.toContain('deleted since');
	fs.rmSync(home.at('.claude/agent-memory/schema-keeper/note-3.md'));
	await picker.waitFor(/created note-3.md.*deleted since/);
});

test('an agent’s page says which notes were read, and leads to what a run knew', async () => {
	const picker = await openPicker(recordedFleet(), {rows: 70});
	await picker.press('tab');
	await picker.type('agent:schema-keeper');
	await picker.press('enter');
	expect(await picker.waitFor(/never read[^]*esc back/)).toMatch(/read (?:once|\d times)/);
	await picker.press('G', 'w');
	await picker.waitFor(/in 1d8edb88[^]*MEMORY.md as given[^]*MEMORY.md since then[^]*Notes written/);
});

test('one key in the reader shows what a session knew, or a subagent’s run', async () => {
	const picker = await openPicker(recordedFleet(), {query: '1d8edb88'});
	await picker.press('ctrl+o', 'w');
	await picker.waitFor(/main · ledger[^]*MEMORY.md as given[^]*ledger is released on Tuesdays/);
	await picker.press('esc', 'esc', 'esc', 'tab', 'tab');
	await picker.type('agent:schema-keeper');
	await picker.press('ctrl+o', 'w');
	await picker.waitFor(/schema-keeper · all projects[^]*MEMORY.md as given/);
});

test('a session with an old MEMORY.md says so in the preview, and when it is resumed', async () => {
	const home = recordedFleet();
	fakeClaude(home);
	const picker = await openPicker(home, {rows: 50, query: 'd1d5aae2'});
	await picker.waitFor(/Memory +works from an old MEMORY\.md/);
	for (const flags of [[], ['--print']]) {
		const {stderr} = await home.run(['resume', 'd1d5aae2', ...flags]);
		expect(stderr).toContain('old MEMORY.md of schema-keeper');
	}

	const {stderr} = await home.run(['resume', '5aece70c', '--print']);
	expect(stderr).not.toContain('old MEMORY.md');
});
