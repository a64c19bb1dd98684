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

In the list, \`right\` opens a menu of actions on the selected row, and a letter runs one. Tabs, rows and the footer's hints take clicks.
\`?\` shows the keys of the current view, and Enter there runs the selected action. Once something is typed, use \`ctrl+_\`, which most terminals also send for \`ctrl+/\`.
No action needs a function key or Alt. To change or add a key, give its action in the [configuration file](configuration.md).

An editing key that would change nothing does its other job: with the cursor at the end of the query, \`ctrl+k\` moves up.

Copying uses the system clipboard (\`pbcopy\`, \`wl-copy\`, \`xclip\`, \`xsel\` or \`clip.exe\`), tmux’s paste buffer, and OSC 52, which also works
over ssh. The message says which of them is known to have worked. To select text with the mouse, hold shift (option in iTerm2, fn in Terminal.app).`;

function keysCell(binding, view) {
	const inMenu = view === views.list && binding.menu ? [`menu: \`${binding.menu.letter}\``] : [];
	return [...defaultKeys(binding, view).map(key => `\`${key}\``), ...inMenu].join(' ');
}

// `npx vitest run --config test/vitest.config.js keys.test --update` writes the page again.
test('docs/keys.md lists the keys of every view', async () => {
	const shared = new Set(['Typing', 'Everywhere']);
	const listedUnder = new Map();
	const section = (title, view, groups) => {
		const links = groups.filter(([, bindings]) => listedUnder.has(bindings)).map(([heading, bindings]) =>
			`${heading}: as in [${listedUnder.get(bindings)}](#${listedUnder.get(bindings).toLowerCase().replaceAll(' ', '-')}).`);
		const own = groups.map(([, bindings]) => bindings).filter(bindings => !listedUnder.has(bindings));
		const rows = own.flat().map(binding =>
			`| ${keysCell(binding, view)} | ${binding.description} | \`${binding.action}\` |`);
		for (const bindings of own) {
			listedUnder.set(bindings, title);
		}

		return [`## ${title}`, ['| Keys | Does | Action |', '|---|---|---|', ...rows].join('\n'), ...links];
	};

	const sections = [
		...Object.values(views).flatMap(view => section(view.title, view, Object.entries(view.keys))),
		...keySections(views.list).filter(([heading]) => shared.has(heading)).flatMap(group => section(group[0], views.reader, [group])),
	];
	await expect(`${[introduction, ...sections].join('\n\n')}\n`).toMatchFileSnapshot(path.join(root, 'docs/keys.md'));
});
