import path from 'node:path';
import {expect, test} from 'vitest';
import {listHandlers} from '../../source/ui/actions/list.js';
import {pageHandlers, readerHandlers} from '../../source/ui/actions/panes.js';
import {checklistHandlers} from '../../source/ui/actions/questions.js';
import {keySections, keysIn} from '../../source/ui/keys.js';
import {root} from '../helpers/home.js';

const bindings = keySections.flatMap(([, section]) => section);
const within = context => bindings.filter(({contexts}) => contexts.includes(context));

test.each(['list', 'reader', 'page', 'checklist', 'choice', 'prompt', 'field'])('no key has two meanings in the %s', context => {
	const keys = within(context).flatMap(binding => keysIn(context, binding));
	expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([]);
});

test.each(Object.entries({list: listHandlers, reader: readerHandlers, page: pageHandlers, checklist: checklistHandlers}))('the table and the %s agree on its actions', (context, handlers) => {
	const listed = within(context).map(({action}) => action).filter(action => !['help', 'quit', 'suspend', 'redraw'].includes(action));
	expect(Object.keys(handlers).sort()).toEqual(listed.sort());
});

// `npx vitest run --config test/vitest.config.js keys.test --update` writes the page again.
test('docs/keys.md is the key table', async () => {
	const names = {list: 'list', reader: 'reader', page: 'pages', checklist: 'checklist', choice: 'questions', prompt: 'questions', field: 'any text'};
	const code = keys => keys.map(key => `\`${key}\``).join(' ');
	const where = contexts => contexts.length > 5 ? 'everywhere' : [...new Set(contexts.map(context => names[context]))].join(', ');
	const sections = keySections.map(([title, section]) => [
		`## ${title}\n`,
		'| Key | Also, where nothing is typed | Does | Where |',
		'|---|---|---|---|',
		...section.map(({keys, letters = [], description, contexts}) => `| ${code(keys)} | ${code(letters)} | ${description} | ${where(contexts)} |`),
	].join('\n'));
	const introduction = [
		'# Keys',
		'`f1` shows these in the program. In the list, letters go to the query, and `left` and `right` fold only while it is empty.',
		'Pages are an agent, a note, a finding and an expired session’s prompts.',
		'Copying uses OSC 52, so it works over ssh. In tmux it needs `set -g set-clipboard on`.\nTo select text with the mouse, hold shift (option in iTerm2).',
	];
	await expect(`${[...introduction, ...sections].join('\n\n')}\n`).toMatchFileSnapshot(path.join(root, 'docs/keys.md'));
});
