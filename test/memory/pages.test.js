import path from 'node:path';
import {expect, test} from 'vitest';
import {describeAgent, describeFile} from '../../source/memory/detail.js';
import {describeRun} from '../../source/memory/run-knowledge.js';
import {findChanges} from '../../source/memory/learned.js';
import {findingPageRows, findingRowLines} from '../../source/render/memory/findings.js';
import {lineWidth} from '../../source/render/text/layout.js';
import {agentPageRows} from '../../source/render/memory/agent-page.js';
import {agentRowLines, gauge} from '../../source/render/memory/agent-row.js';
import {agentTableLines} from '../../source/render/memory/agent-table.js';
import {changePageRows, changeRowLines} from '../../source/render/memory/change.js';
import {filePageRows} from '../../source/render/memory/file-page.js';
import {runPageRows} from '../../source/render/memory/run-page.js';
import {plainText} from '../../source/render/text/line.js';
import {homeWith, recordedHome, withAgents} from './setting.js';

const look = {width: 80, now: Date.now()};

function pagesOf(home) {
	return withAgents(home, ({configReader, agents}) => Promise.all(agents.map(async agent => {
		const detail = await describeAgent(configReader, agent);
		const files = await Promise.all([detail.memoryIndex, ...detail.notes, detail.definition].filter(Boolean).map(file => describeFile(configReader, agent, file.path)));
		// They cross to the picker by structured clone.
		return structuredClone({detail, files});
	})));
}

test('nothing is wider than the screen, from 38 to 250 columns', async () => {
	const home = await recordedHome();
	home.stage('recorded-fleet');
	home.write('.claude/agents/wide.md', `---\nname: ${'审查员'.repeat(20)}\ndescription: ${'😀 long '.repeat(90)}\n---\n\ttabbed`);
	const pages = await pagesOf(home);
	const findings = await home.json(['doctor']);
	const {changes, runs} = await withAgents(home, async ({configReader, agents}) => structuredClone({
		changes: findChanges(configReader),
		runs: await Promise.all(agents.flatMap(agent => agent.runs.slice(0, 3)).map(run => describeRun(configReader, agents, run))),
	}));
	for (const width of [38, 49, 50, 60, 70, 80, 90, 160, 250]) {
		const options = {...look, width};
		const rows = [
			...pages.flatMap(({detail, files}) => [...agentPageRows(detail, options), ...files.flatMap(file => filePageRows(file, options))]),
			...changes.flatMap(change => changePageRows(change, options)),
			...runs.flatMap(run => runPageRows(run, options)),
			...findings.flatMap(finding => findingPageRows(finding, options)),
		];
		const lines = [
			...rows.map(row => row.line),
			...pages.flatMap(({detail}) => agentRowLines(detail.row, options)),
			...changes.flatMap(change => changeRowLines(change, options)),
			...agentTableLines(pages.map(({detail}) => detail.row), options),
			...findings.flatMap(finding => findingRowLines(finding, options)),
		];
		expect(lines.filter(line => lineWidth(line) > width).map(line => plainText(line))).toEqual([]);
	}
});

test('the line is drawn after the last line that is loaded, folded or whole', async () => {
	const home = await recordedHome();
	const pages = await pagesOf(home);
	const {detail, files} = pages.find(page => page.detail.row.name === 'test-writer');
	const folded = agentPageRows(detail, look);
	for (const rows of [folded, filePageRows(files[0], look)]) {
		const at = rows.findIndex(row => plainText(row.line).includes('the agent stops reading here · 14 lines not loaded'));
		expect([rows[at - 1].sourceLine, rows[at + 1].sourceLine]).toEqual([200, 201]);
	}

	expect(folded.length).toBeLessThan(50);
});

test('links lead to notes, by path or by slug', async () => {
	const folder = '.claude/agent-memory/a';
	const home = homeWith({
		[`${folder}/MEMORY.md`]: '- [One](my%20one.md#top), [[second-note]] and [[unwritten]]\n- [Web](https://example.com/a.md) `[code](x.md)`\n- [Gone](gone.md)',
		[`${folder}/my one.md`]: 'x',
		[`${folder}/two.md`]: '---\nname: second-note\n---\nx',
	});
	const [{files: [index]}] = await pagesOf(home);
	const rows = filePageRows(index, look);
	expect(rows.filter(row => row.target).map(row => [row.sourceLine, path.basename(row.target.path)])).toEqual([[1, 'my one.md'], [1, 'two.md']]);
	expect(rows.filter(row => plainText(row.line).includes('dead link')).map(row => row.sourceLine)).toEqual([3]);
});

test('the row of a note carries its latest write', async () => {
	const pages = await pagesOf(await recordedHome());
	const row = pages.flatMap(({detail}) => agentPageRows(detail, look)).find(row => row.write && row.target.path.endsWith('project_webhook_nulls.md'));
	expect(row.write).toMatchObject({kind: 'transcript', sessionId: expect.stringMatching(/^cda931b6/), path: expect.stringContaining('/subagents/')});
});

test('an index with no known writer says why, though there is no note', async () => {
	const {stdout} = await homeWith({'.claude/agent-memory/a/MEMORY.md': 'x'}).run(['memory', 'a']);
	expect(stdout).toMatch(/writer unknown\s+A writer is unknown when/);
});

test.each([[0.795, '79% full', undefined], [0.8, '80% full', 'yellow'], [1, '100% full', 'yellow'], [1.001, 'too long', 'red']])('the gauge at %s reads %s', (usage, text, colour) => {
	const percent = gauge(usage).at(-1);
	expect([percent.text.trim(), percent.style.colour]).toEqual([text, colour]);
});

test('`memory` chooses by project and scope, and helps with a wrong name', async () => {
	const home = await recordedHome();
	const chosen = async (args, options) => {
		const rows = await home.json(['memory', 'code-reviewer', ...args], options);
		return rows.map(row => path.relative(home.path, row.directory).replace(/\.claude.*/, '')).sort();
	};

	expect(await chosen([])).toHaveLength(3);
	expect(await chosen(['--scope', 'user'])).toEqual(['']);
	expect(await chosen(['--project', 'shop-api'])).toEqual(['work/shop-api/', 'work/shop-api/packages/billing/']);
	expect(await chosen(['--project', '.'], {cwd: home.at('work/shop-api')})).toEqual(['work/shop-api/']);
	expect(await home.run(['memory', 'debuger'])).toMatchObject({exitCode: 1, stderr: 'No agent is called “debuger”.\nDid you mean debugger?'});
	expect(await home.run(['memory', 'debugger', '--scope', 'user'])).toMatchObject({exitCode: 1, stderr: 'debugger has no user memory.\nIt has:\n  local · shop-api'});
	expect(await home.run(['memory'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('Name an agent')});
});
