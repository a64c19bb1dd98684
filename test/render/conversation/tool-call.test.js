import {expect, test} from 'vitest';
import {renderItem} from '../../../source/render/conversation/item.js';
import {plainText} from '../../../source/render/text/line.js';
import {image, itemsOf, newTranscript} from '../../transcript/helpers.js';

function draw(isOpen, ...call) {
	const [item] = itemsOf(newTranscript().tool(...call));
	const {lines, lead} = renderItem(item, undefined, isOpen, {width: 50, hasColour: false, now: 0, cwd: '/app'});
	return lines.slice(lead).map(line => plainText(line).trimEnd());
}

test.each([
	[['Read', {file_path: '/app/a.js'}, '1\ta\n2\tb\n3\t'], '▸ Read a.js  ✓ 2 lines'],
	[['Read', {file_path: '/apple/a.png'}, [image(2000)]], '▸ Read /apple/a.png  ✓ [image/png, 2 kB]'],
	[['Bash', {command: 'false'}, 'Exit code 1\nno', {isError: true}], '▸ Bash false  ✗ Exit code 1: no'],
	[['Bash', {command: 'ls'}, 'Exit code 2\n\nfirst\nsecond', {isError: true}], '▸ Bash ls  ✗ Exit code 2: first'],
	[['Bash', {command: 'npm t'}, 'Exit code 1\n> jest\n  TypeError: x\n  at y', {isError: true}], '▸ Bash npm t  ✗ Exit code 1: TypeError: x'],
	[['Bash', {command: 'false'}, 'Exit code 1', {isError: true}], '▸ Bash false  ✗ Exit code 1'],
	[['Bash', {command: `echo ${'x'.repeat(99)}`}, ''], `▸ Bash echo ${'x'.repeat(24)}…  ✓ no output`],
	[['mcp__github__get_issue', {number: 7}, 'a\nb'], '▸ github:get_issue 7  ✓ 2 lines'],
	[['Task', {subagent_type: 'Explore', description: 'Look', prompt: 'Look well'}, 'Found'], '▸ Agent Explore: Look  ✓ Found'],
	[['Write', {file_path: '/app/a.js', content: 'a\nb\n'}, 'Created'], '▸ Write a.js  ✓ +2'],
])('a folded call is one line with its outcome: %#', (call, line) => {
	expect(draw(false, ...call)).toEqual([line]);
});

test('a call that the user turned down is declined, not failed', () => {
	const refusal = 'The user doesn\'t want to proceed with this tool use. To tell you how to proceed, the user said:\nUse pnpm';
	expect(draw(false, 'Bash', {command: 'npm i'}, refusal, {isError: true})).toEqual(['▸ Bash npm i  ✗ declined']);
});

test('an edit shows the recorded diff with the file’s line numbers', () => {
	const structuredPatch = [{oldStart: 9, newStart: 9, lines: [' a', '-b c', '+b d', String.raw`\ No newline at end of file`]}];
	expect(draw(true, 'Edit', {file_path: '/app/a.js'}, 'Updated', {toolUseResult: {structuredPatch}}))
		.toEqual(['▾ Edit a.js  ✓ +1 -1', '│  9   a', '│ 10 - b c', '│ 10 + b d']);
});

test('a failed edit shows what was tried and why it failed', () => {
	expect(draw(true, 'Edit', {file_path: '/app/a.js', old_string: 'a\nb', new_string: 'a\nc'}, '<tool_use_error>Not found</tool_use_error>', {isError: true}))
		.toEqual(['▾ Edit a.js  ✗ Not found', '│   a', '│ - b', '│ + c', '│', '│ Not found']);
});
