import {expect, test} from 'vitest';
import {openPicker} from '../../helpers/picker.js';
import {newTranscript} from '../../transcript/helpers.js';

const session = () => newTranscript()
	.prompt('First').reply('One')
	.prompt('<bash-input>ls</bash-input>')
	.prompt('<teammate-message teammate_id="barn">Hello</teammate-message>')
	.prompt('Second').reply('Two')
	.reply({type: 'tool_use', id: 't', name: 'Bash', input: {command: 'ls'}})
	.prompt([{type: 'tool_result', tool_use_id: 't', content: 'a'}, {type: 'text', text: 'Third'}], {toolUseResult: {}})
	.reply('Three').save();

test('the heading, the outline and --from number the prompts alike', async () => {
	const {home, id} = session();
	const picker = await openPicker(home);
	await picker.press('ctrl+o');
	await picker.waitFor(/3 prompts[^]*esc back/);
	await picker.press('O');
	await picker.waitFor(/1 {2}\S+ {2}First[^]*! ls[^]*From barn[^]*2 {2}\S+ {2}Second[^]*3 prompts/);
	const rows = await home.json(['show', id, '--from', '2']);
	expect(rows.filter(({kind}) => kind !== 'omitted').map(({text}) => text)).toEqual(['Second', 'Two', 'Bash ls', 'Third', 'Three']);
});

test('a number that is neither an address nor a prompt is an error', async () => {
	const {home, id} = session();
	expect(await home.run(['show', id, '--from', '31'])).toMatchObject({exitCode: 1, stdout: '', stderr: expect.stringMatching(/no message at 31[^]*3 prompts/)});
});

test('a Markdown document gives a date, since it will be read on another day', async () => {
	const {home, id} = session();
	const {stdout} = await home.run(['show', id, '--format', 'markdown']);
	expect(stdout).toMatch(/^- \d{4}-\d\d-\d\d \d\d:\d\d · 3 prompts/m);
});
