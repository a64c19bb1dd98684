import path from 'node:path';
import {expect, test} from 'vitest';
import {findMemories} from '../../source/memory/find.js';
import {memoryCandidates, searchAgents} from '../../source/search/memory.js';
import {parseQuery} from '../../source/search/query.js';
import {homeWith, recordedHome, withAgents} from './setting.js';

test('queries mean what they do for sessions', async () => {
	const home = await recordedHome();
	const cases = {
		'webhook null': ['code-reviewer', 'docs-writer'],
		'what did we learn about outages?': ['code-reviewer'],
		'outage linter': ['code-reviewer'],
		'outage postgres': ['debugger', 'code-reviewer'],
		'"null customer"': ['code-reviewer'],
		'"customer null"': [],
		postgr: ['debugger'],
		postgers: ['debugger'],
		中文: ['docs-writer'],
		'ana -british': ['code-reviewer', 'code-reviewer'],
		'ana project:shop': ['code-reviewer'],
		'ana -agent:reviewer': ['docs-writer'],
		'fridays since:1d': ['main'],
		'fridays before:2020-01-01': [],
		'fridays is:headless': [],
		'fridays -branch:main': ['main'],
		planner: ['planner'],
		metadata: [],
	};
	for (const [query, expected] of Object.entries(cases)) {
		const rows = await home.json(['who', query]);
		expect(rows.map(row => row.agent), query).toEqual(expected);
	}

	expect(await home.run(['agents', '--exact', 'postgers'])).toMatchObject({exitCode: 1, stdout: ''});
});

test('only the index above the cut-off is injected, and a match below it is marked', async () => {
	const home = await recordedHome();
	const first = async query => {
		const [{matches: [match]}] = await home.json(['agents', query]);
		return [path.basename(match.path), match.line, match.injected, match.pastCutOff];
	};

	expect(await first('"case 198"')).toEqual(['MEMORY.md', 200, true, false]);
	expect(await first('"case 199"')).toEqual(['MEMORY.md', 201, false, true]);
	expect(await first('november')).toEqual(['project_webhook_nulls.md', 10, false, false]);

	const {stdout} = await home.run(['agents', '"case 199"']);
	expect(stdout).toContain('MEMORY.md:201  past the cut-off: search case 199');
});

test('the end of a line that is cut in two is not injected, nor a comment in auto memory', async () => {
	const home = homeWith({'.claude/agent-memory/a/MEMORY.md': `early ${'x '.repeat(13_000)}late`, '.claude/projects/-app/memory/MEMORY.md': '<!-- hidden -->\nshown'});
	const answers = await Promise.all(['early', 'late', 'hidden', 'shown'].map(word => home.json(['agents', word])));
	expect(answers.map(([row]) => row.matches[0].injected)).toEqual([true, false, false, true]);
});

test('the quick pass ranks a name above text, and gives every hit a line to open', async () => {
	const home = homeWith({
		'work/app/.claude/agents/a.md': '---\nname: Café.bot\ndescription: d\nmemory: project\n---',
		'work/app/.claude/agent-memory/Caf--bot/MEMORY.md': 'first line',
		'.claude/agent-memory/other/MEMORY.md': 'one\nask the cafe',
	});
	const hits = await withAgents(home, ({configReader}) => memoryCandidates(findMemories(configReader), parseQuery('cafe'), [{rarity: 1, isRare: true}]));
	expect(hits.map(hit => hit.toResult(hit.judge())).map(result => [result.row.name, result.matches[0].line])).toEqual([['Café.bot', 1], ['other', 2]]);
});

test('a word is found in any case and script, beside any mark, and at the end of a long note', async () => {
	const notes = {
		marks: ['first\r\nUse → PELICAN — always ✓', 'pelican', 2],
		accent: ['Ein ÜBERGANG', 'ubergang', 1],
		wide: ['\uFF37\uFF41\uFF4C\uFF52\uFF55\uFF53', 'walrus', 1],
		cyrillic: ['x\n\nОЧЕРЕДЬ', 'очередь', 3],
		typo: ['x\nthe Quokka sleeps', 'qoukka', 2],
		phrase: ['x\nfrozen\nclock', '"frozen clock"', 2],
		long: [`${'filler\n'.repeat(20_000)}narwhal`, 'narwhal', 20_001],
	};
	const home = homeWith(Object.fromEntries(Object.entries(notes).map(([name, [text]]) => [`.claude/agent-memory/${name}/note.md`, text])));
	await withAgents(home, async ({agents}) => {
		for (const [name, [, query, line]] of Object.entries(notes)) {
			expect(await searchAgents(agents, parseQuery(query)), name).toMatchObject([{row: {name}, matches: [{line}]}]);
		}
	});
});

test('a memory that lacks a word says which', async () => {
	const home = homeWith({'.claude/agent-memory/a/MEMORY.md': '- webhook retries are idempotent'});
	const words = ['webhook', 'retries', 'quokka'];
	expect(await home.json(['who', ...words])).toMatchObject([{match: 'near', missing: ['quokka']}]);
	expect(await home.json(['search', ...words])).toMatchObject([{type: 'memory', missing: ['quokka']}]);

	const {stdout} = await home.run(['who', ...words]);
	expect(stdout).toContain('(no “quokka”)');
});

test('--limit keeps the best agents, and says how many there are', async () => {
	const home = homeWith(Object.fromEntries(['a', 'b', 'c'].map(name => [`work/app/.claude/agent-memory/${name}/MEMORY.md`, '- Herons eat fish'])));
	const all = await home.json(['who', 'herons']);
	expect(all).toHaveLength(3);
	expect(await home.json(['who', 'herons', '--limit', '2'])).toEqual(all.slice(0, 2));

	const {stdout, stderr} = await home.run(['who', 'herons', '--limit', '1']);
	expect(stdout.match(/Herons eat fish/g)).toHaveLength(1);
	expect(stderr).toContain('The first 1 of 3 agents');
	expect(await home.run(['agents', '--limit', '2'])).toMatchObject({stdout: expect.stringMatching(/^AGENT.*\n.+\n.+$/)});
	expect(await home.run(['who', '--limit', '0'])).toMatchObject({exitCode: 2});
});
