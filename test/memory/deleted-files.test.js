// Lines of a memory that name a file which git has deleted or renamed.
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {findStaleLines} from '../../source/memory/deleted-files.js';
import {readMemory} from '../../source/memory/memory.js';
import {connect} from '../mcp/client.js';
import {
	commitAll, definition, git, homeWith, numbered,
} from './setting.js';

const memory = 'work/app/.claude/agent-memory/keeper';
const code = name => Array.from({length: 20}, (_, index) => `export const value${index} = '${name}';\n`).join('');

/** Each step is a commit: it moves files to new names, or deletes those whose new name is absent. */
async function homeWithHistory(files, ...steps) {
	const home = homeWith({
		'work/app/.claude/agents/keeper.md': definition('keeper', 'memory: project'),
		...Object.fromEntries(files.map(name => [`work/app/${name}`, code(name)])),
	});
	await commitAll(home);
	for (const step of steps) {
		for (const [from, to] of Object.entries(step)) {
			const text = fs.readFileSync(home.at('work/app', from), 'utf8');
			await git(home, 'work/app', '--literal-pathspecs', 'rm', from);
			if (to) {
				home.write(`work/app/${to}`, `${text}// Edited as it moved.\n`);
			}
		}

		await commitAll(home);
	}

	return home;
}

async function staleNames(home, lines) {
	home.write(`${memory}/MEMORY.md`, lines.join('\r\n'));
	const stale = await findStaleLines(readMemory({directory: home.at(memory), scope: 'project', cwds: [home.at('work/app')]}));
	const describe = ({name, renamedTo}) => renamedTo === undefined ? name : `${name} > ${renamedTo}`;
	return lines.map((text, index) => [text, stale.find(({line}) => line === index + 1)?.deletedFiles.map(file => describe(file)).join(', ')]);
}

test('a line is stale only if it names what git removed, and does not say so itself', async () => {
	const home = await homeWithHistory(
		[
			'src/mail/digest.ts',
			'src/mail/outbox.ts',
			'src/a.ts',
			'src/doomed.ts',
			'src/old/index.ts',
			'web/index.ts',
			'app/[id]/page.tsx',
			'src/日記.ts',
			'notes.md',
			'src/back.ts',
			'src/d e.ts',
			'src/mail.ts',
			'src/queue.ts',
		],
		{
			'src/mail/digest.ts': undefined, 'src/a.ts': 'src/b.ts', 'src/doomed.ts': 'src/fated.ts', 'src/old/index.ts': undefined, 'src/d e.ts': undefined,
			'src/mail.ts': undefined, 'src/queue.ts': 'src/mail/queue.ts',
		},
		{
			'src/b.ts': 'lib/c.ts', 'src/fated.ts': undefined, 'app/[id]/page.tsx': undefined, 'src/日記.ts': undefined, 'notes.md': undefined, 'src/back.ts': undefined,
		},
	);
	home.write('work/app/src/back.ts', 'Here again, and not yet committed.');
	home.write(`${memory}/notes.md`, 'A note.');
	const cases = [
		['Mail goes through `src/mail/digest.ts`', 'src/mail/digest.ts'],
		['See src/mail/digest.ts:12.', 'src/mail/digest.ts'],
		['Never delete rows in ./src/mail/digest.ts', './src/mail/digest.ts'],
		[`It is ${home.at('work/app/src/mail/digest.ts')}`, home.at('work/app/src/mail/digest.ts')],
		['The retries are in digest.ts and outbox.ts', 'digest.ts'],
		['Parsing is in src/a.ts', 'src/a.ts > lib/c.ts'],
		['Ask src/doomed.ts', 'src/doomed.ts'],
		['Everything in src/old/ is slow', 'src/old/'],
		['The route is `app/[id]/page.tsx`', 'app/[id]/page.tsx'],
		['Read src/日記.ts first', 'src/日記.ts'],
		['Call `src/d e.ts` to purge old sessions', 'src/d e.ts'],
		['[The digest](../../../src/mail/digest.ts)', '../../../src/mail/digest.ts'],
		['Mail is in src/mail.ts', 'src/mail.ts > src/mail/'],
		['src/mail/digest.ts was removed in March', undefined],
		['src/a.ts → lib/c.ts', undefined],
		['Each index.ts exports one thing', undefined],
		['Types are in node_modules/post/index.d.ts and dist/digest.js', undefined],
		['Compare https://example.com/src/mail/digest.ts and other/digest.ts', undefined],
		['- [Notes](notes.md)', undefined],
		['Start at src/back.ts or src/mail/', undefined],
		['### Deleted components', undefined],
		['- src/doomed.ts, which nothing imported', undefined],
		['### Handling deleted rows', undefined],
		['- src/doomed.ts purges them', 'src/doomed.ts'],
	];
	expect(await staleNames(home, cases.map(([text]) => text))).toEqual(cases);
});

test('a later commit is noticed, and without git’s history nothing is said', async () => {
	const lines = ['Mail goes through src/digest.ts'];
	expect(await staleNames(homeWith(), lines)).toEqual([[lines[0], undefined]]);

	const home = await homeWithHistory(['src/digest.ts']);
	fs.rmSync(home.at('work/app/src/digest.ts'));
	expect(await staleNames(home, lines)).toEqual([[lines[0], undefined]]);
	await commitAll(home);
	expect(await staleNames(home, lines)).toEqual([[lines[0], 'src/digest.ts']]);
});

test('a clone that lacks old contents still knows what was deleted', async () => {
	const home = await homeWithHistory(['src/a.ts'], {'src/a.ts': 'src/b.ts'});
	const {stdout: hash} = await git(home, 'work/app', 'rev-parse', 'HEAD~:src/a.ts');
	fs.rmSync(home.at('work/app/.git/objects', hash.slice(0, 2), hash.slice(2)));
	expect(await staleNames(home, ['See src/a.ts'])).toEqual([['See src/a.ts', 'src/a.ts']]);
});

test('stale lines are marked in doctor, on the agent’s page, in who and in who_knows, with one git log', async () => {
	const home = await homeWithHistory(['src/a.ts', 'src/digest.ts'], {'src/a.ts': 'src/b.ts', 'src/digest.ts': undefined});
	home.write(`${memory}/MEMORY.md`, '- [Mail](mail.md)\n- Herons are parsed in src/a.ts\n');
	home.write(`${memory}/mail.md`, 'Herons go through src/digest.ts\nSo does src/a.ts\n');
	home.write('work/app/.claude/agent-memory/other/MEMORY.md', 'See src/b.ts\n');
	const {stdout: time} = await git(home, 'work/app', 'log', '-1', '--format=%ct');
	const date = new Date(time * 1000).toISOString().slice(0, 10);
	const marks = [`src/a.ts was renamed to src/b.ts on ${date}`, `src/digest.ts was deleted on ${date}`];

	home.write('bin/git', '#!/bin/sh\necho "$@" >> "$HOME/git-calls"\nPATH=${PATH#*:} exec git "$@"\n', {mode: 0o755}); // eslint-disable-line no-template-curly-in-string
	expect(await home.json(['doctor', 'memory-names-deleted-file'])).toMatchObject([
		{severity: 'warning', line: 2, message: expect.stringContaining(marks[0])},
		{severity: 'note', details: [{line: 1, message: marks[1]}, {line: 2, message: marks[0]}]},
	]);
	expect(fs.readFileSync(home.at('git-calls'), 'utf8').match(/ log /g)).toHaveLength(1);

	const server = await connect(home, {cwd: home.at('work/app')});
	const {text} = await server.call('who_knows', {query: 'herons'});
	await server.close();
	const [page, who] = await Promise.all([home.run(['memory', 'keeper']), home.run(['who', 'herons'])]);
	for (const output of [text, page.stdout, who.stdout]) {
		expect(marks.filter(mark => output.includes(mark))).toEqual(marks);
	}

	const [{matches}] = await home.json(['who', 'herons']);
	expect(matches.map(match => match.deletedFiles)).toMatchObject([[{name: 'src/a.ts', renamedTo: 'src/b.ts'}], [{name: 'src/digest.ts', renamedTo: null}]]);
});

test('a stale line past the cut-off is only a suggestion, since the agent is not given it', async () => {
	const home = await homeWithHistory(['src/a.ts'], {'src/a.ts': undefined});
	home.write(`${memory}/MEMORY.md`, `${numbered(199)}- See src/a.ts\n- And src/a.ts\n`);
	expect(await home.json(['doctor', 'memory-names-deleted-file'])).toMatchObject([{severity: 'warning', line: 200}, {severity: 'note', line: 201}]);
});

test('a folder is renamed when its files went to one place, and a file only when it gave way to a folder in one commit', async () => {
	const home = await homeWithHistory(
		['web/.eslintrc', 'web/index.js', 'src/mail/a.ts', 'src/mail/b.ts', 'src/jobs/c.ts', 'src/jobs/d.ts', 'test.js', 'test/e.js'],
		{'web/.eslintrc': undefined, 'test.js': undefined, 'src/mail/a.ts': 'src/email/a.ts', 'src/mail/b.ts': 'src/email/b.ts', 'src/jobs/c.ts': 'c/c.ts', 'src/jobs/d.ts': 'd/d.ts'},
	);
	const expected = [['- `web/.eslintrc`', 'web/.eslintrc'], ['- `test.js`', 'test.js'], ['- `src/mail/`', 'src/mail/ > src/email/'], ['- `src/jobs/`', 'src/jobs/']];
	expect(await staleNames(home, expected.map(([text]) => text))).toEqual(expected);
});

test('a folder is followed through later renames, into its parent, and not after its last leftover file', async () => {
	const home = await homeWithHistory(
		['src/mail/a.ts', 'src/mail/b.ts', 'src/jobs/c.ts', 'src/flat/d.ts', 'src/pay/e.ts', 'src/pay/dates.ts', 'src/util/f.ts'],
		{'src/mail/a.ts': 'src/email/a.ts', 'src/mail/b.ts': 'src/email/b.ts', 'src/jobs/c.ts': 'src/tasks/c.ts', 'src/flat/d.ts': 'src/d.ts', 'src/pay/e.ts': undefined},
		{'src/email/b.ts': 'src/email/g.ts', 'src/tasks/c.ts': 'lib/work/c.ts', 'src/pay/dates.ts': 'src/util/dates.ts'},
	);
	const expected = [['- `src/mail/`', 'src/mail/ > src/email/'], ['- `src/jobs/`', 'src/jobs/ > lib/work/'], ['- `src/flat/`', 'src/flat/ > src/'], ['- `src/pay/`', 'src/pay/']];
	expect(await staleNames(home, expected.map(([text]) => text))).toEqual(expected);
});

test('a folder is renamed though its one file was renamed before, or it moved in two commits, or an ignored file stayed behind', async () => {
	const home = await homeWithHistory(
		['src/mail/a.js', 'src/jobs/b.ts', 'src/jobs/c.ts', 'src/pay/d.py'],
		{'src/mail/a.js': 'src/mail/a.ts', 'src/jobs/b.ts': 'src/tasks/b.ts', 'src/pay/d.py': 'src/bill/d.py'},
		{'src/mail/a.ts': 'src/email/a.ts', 'src/jobs/c.ts': 'src/tasks/c.ts', 'src/bill/d.py': 'src/money/d.py'},
	);
	home.write('work/app/src/bill/__pycache__/d.pyc', '');
	const expected = [['- `src/mail/`', 'src/mail/ > src/email/'], ['- `src/jobs/`', 'src/jobs/ > src/tasks/'], ['- `src/pay/`', 'src/pay/ > src/money/']];
	expect(await staleNames(home, expected.map(([text]) => text))).toEqual(expected);
});
