import path from 'node:path';
import {expect, test} from 'vitest';
import {boundKeys, keySections} from '../../source/ui/keys.js';
import {isKeyName} from '../../source/ui/terminal/decoder.js';
import {views} from '../../source/ui/views/index.js';
import {root} from '../helpers/home.js';

const defaultKeys = (binding, view) => boundKeys(binding, view, new Map());

test.each(Object.keys(views))('every binding of the %s has keys that a terminal sends and that no earlier one always takes', name => {
	const view = views[name];
	const taken = new Map();
	const typingFirst = keySections(view).toSorted(([a], [b]) => Number(b === 'Typing') - Number(a === 'Typing'));
	for (const binding of typingFirst.flatMap(([, bindings]) => bindings)) {
		const keys = defaultKeys(binding, view);
		expect(keys.length > 0 || binding.menu !== undefined, binding.action).toBe(true);
		expect(keys.filter(key => !isKeyName(key) || (taken.get(key) ?? binding.action) !== binding.action)).toEqual([]);
		for (const key of binding.when ? [] : keys) {
			taken.set(key, binding.action);
		}
	}
});

const introduction = `# Keys

Type to search, and press \`enter\` to resume. \`right\` opens a menu of all else that you can do to a row.
\`?\` lists the keys of any view (\`ctrl+_\` once something is typed). Tabs, rows and hints take clicks.

To change a key, name its action in the [configuration](configuration.md):

\`\`\`json
{"keys": {"dismiss": "ctrl+b"}}
\`\`\`

No action needs Alt or a function key. To select text with the mouse, hold shift (option in iTerm2, fn in Terminal.app).
Copying uses the system clipboard, tmux’s buffer and OSC 52, which also works over ssh.`;

function keysCell(binding, view) {
	const inMenu = view === views.list && binding.menu ? [`\`right ${binding.menu.letter}\``] : [];
	return [...defaultKeys(binding, view).map(key => `\`${key}\``), ...inMenu].join(' ');
}

// `npx vitest run --config test/vitest.config.js keys.test --update` writes the page again.
test('docs/keys.md lists every action once, with its keys', async () => {
	const listed = new Set();
	const table = rows => ['| Keys | Does | Action |', '|---|---|---|', ...rows].join('\n');
	const row = (binding, view, place = '') => `| ${keysCell(binding, view)} | ${binding.description}${place} | \`${binding.action}\` |`;
	const brief = (bindings, view) => bindings.map(binding => `\`${binding.action}\` (${defaultKeys(binding, view).join(', ')})`).join(', ');
	const unlisted = bindings => bindings.filter(({action}) => !listed.has(action) && listed.add(action));
	const {Typing: typing, Everywhere: everywhere} = Object.fromEntries(keySections(views.list));
	const mainSection = view => {
		const {Moving: moving, ...groups} = view.keys;
		const isPlain = binding => /^(?:down|up|page|half|scroll|to[SE])/.test(binding.action);
		const bindings = [...Object.values(groups).flat(), ...moving];
		const described = bindings.filter(binding => !isPlain(binding) && !(binding.when && everywhere.some(({action}) => action === binding.action)));
		unlisted(bindings);
		return [`## ${view.title}`, table(described.map(binding => row(binding, view))), `Moving: ${brief(moving.filter(binding => isPlain(binding)), view)}.`];
	};

	const sections = [
		...mainSection(views.list),
		`Typing: ${brief(typing, views.list)}. One of these that would change nothing does its other job: with nothing typed, \`ctrl+d\` quits.`,
		...mainSection(views.reader),
		'## Other views',
		'Their footers name their keys. These actions are theirs alone:',
		table(Object.values(views).flatMap(view => unlisted(Object.values(view.keys).flat()).map(binding => row(binding, view, ` (${view.title.toLowerCase()})`)))),
		`Everywhere: ${brief(everywhere, views.reader)}.`,
	];
	await expect(`${[introduction, ...sections].join('\n\n')}\n`).toMatchFileSnapshot(path.join(root, 'docs/keys.md'));
});
