import {expect, test} from 'vitest';
import {createHome} from '../helpers/home.js';
import {startClaude} from '../helpers/real-claude.js';
import {definition} from '../memory/setting.js';

test('Claude Code registers the server, recalls an earlier session, is refused another project’s, and is told who knows', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	const [shop, rival] = [claude.project('shop'), claude.project('rival')];
	home.write('work/shop/.claude/agents/billing.md', definition('billing', 'memory: project'));
	home.write('work/shop/.claude/agent-memory/billing/MEMORY.md', '- Refunds go back to the first card\n');
	claude.script({when: 'Fix the cider', replies: ['Invoices are now rounded once, half to even.']});
	const earlier = await claude.print('Fix the cider invoice rounding', {cwd: shop});
	const theirs = await claude.print('Fix the cider invoice rounding for Umbrella', {cwd: rival});
	await claude.run(['mcp', 'add', '--scope', 'user', 'ccmuster', '--', 'ccmuster', 'mcp']);

	/** What the model is sent for each call, made in a new session of the shop. */
	async function resultsOf(prompt, calls) {
		claude.script({when: prompt, replies: [...calls.map(([tool, input]) => ({tool: `mcp__ccmuster__${tool}`, input})), 'Thanks.']});
		await claude.print(prompt, {cwd: shop, args: ['--allowedTools', 'mcp__ccmuster']});
		return claude.requests().at(-1).messages.flatMap(({content}) => content).filter(({type}) => type === 'tool_result')
			.map(({content, is_error: isError = false}) => ({text: typeof content === 'string' ? content : content[0].text, isError}));
	}

	const question = 'How did we round the cider invoices?';
	const [found] = await resultsOf(question, [['search_sessions', {query: question}]]);
	const hits = [...found.text.matchAll(/^id: (\S+) · at: (\S+)/gm)];
	expect(hits.map(([, id]) => id)).toEqual([earlier]);

	expect(await resultsOf('Look closer', [
		['read_session', {session: earlier, around: hits[0][2]}],
		['read_session', {session: theirs}],
		['who_knows', {query: 'who knows about refunds?'}],
	])).toEqual([
		{isError: false, text: expect.stringContaining('> Invoices are now rounded once, half to even.')},
		{isError: true, text: expect.stringContaining('other projects are out of this server’s reach')},
		{isError: false, text: expect.stringMatching(/agent: "billing"[^]*\(loaded\)\n> Refunds go back/)},
	]);
	expect(JSON.stringify(claude.requests().slice(2))).not.toContain('Umbrella');
});
