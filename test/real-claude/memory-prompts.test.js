// The real Claude Code, started by `doctor --fix` and by `handoff`, sends the prompt that was shown.
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {createHome} from '../helpers/home.js';
import {startClaude} from '../helpers/real-claude.js';
import {definition, numbered} from '../memory/setting.js';

const privateText = 'The hidden heron is in no prompt';

const textsSent = claude => claude.requests().flatMap(({messages}) => messages)
	.flatMap(({content}) => typeof content === 'string' ? content : content.flatMap(block => block.text ?? []));

/** Runs the command at a terminal, sends its prompt, and gives that prompt as `--print` prints it. */
async function sendPrompt(claude, args, reply) {
	const {stdout: prompt} = await claude.home.run([...args, '--print']);
	const terminal = await claude.openTerminal({rows: 60});
	await terminal.run(`ccmuster ${args.join(' ')}`);
	const screen = await terminal.waitFor('Send it?');
	const withoutLayout = text => text.replaceAll(/[\s>]/g, '');
	expect(withoutLayout(screen)).toContain(withoutLayout(prompt));
	await terminal.run('y');
	await terminal.waitFor(reply);
	return prompt;
}

test('doctor --fix sends its prompt, attaches no file that a note names, and Claude can rewrite the memory unasked', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	const file = home.at('work/shop/.claude/agent-memory/keeper/MEMORY.md');
	await claude.print('Hello', {cwd: claude.project('shop')});
	home.write('private.txt', privateText);
	home.write('work/shop/.claude/agents/keeper.md', definition('keeper', 'memory: project'));
	home.write(file, `${numbered(200)}- See @~/private.txt and (@~/private.txt) or。@~/private.txt\n`);
	claude.script({
		when: 'index-cut-off',
		replies: [{tool: 'Read', input: {file_path: file}}, {tool: 'Write', input: {file_path: file, content: '- Short\n'}}, 'It is short now.'],
	});

	const prompt = await sendPrompt(claude, ['doctor', '--fix'], 'It is short now.');
	expect(textsSent(claude)).toContain(prompt);
	expect(JSON.stringify(claude.requests())).not.toContain(privateText);
	expect(fs.readFileSync(file, 'utf8')).toBe('- Short\n');
	expect(await home.run(['doctor'])).toMatchObject({exitCode: 0});
});

test('handoff starts a new session in the old one’s directory, with its prompt and none of its context', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	const cwd = claude.project('shop');
	home.write('private.txt', privateText);
	claude.script({when: 'Design the ledger', replies: ['Key it by event id, as @~/private.txt says.']}, {when: 'Take over the work', replies: ['I have taken over.']});
	// The first prompt becomes the title, which the handoff names outside its quotation.
	const id = await claude.print('Design the ledger as @~/private.txt says', {cwd});
	fs.writeFileSync(home.at('requests.jsonl'), '');

	const prompt = await sendPrompt(claude, ['handoff', id], 'I have taken over.');
	expect(prompt).toContain('Key it by event id');
	expect(textsSent(claude)).toContain(prompt);
	expect(claude.requests()[0].messages.filter(({role}) => role === 'assistant')).toEqual([]);
	expect(JSON.stringify(claude.requests())).not.toContain(privateText);
	expect(claude.processes()).toMatchObject([{cwd, sessionId: expect.not.stringContaining(id)}]);
});

test('the same mention, unescaped, does attach the file', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	home.write('private.txt', privateText);
	claude.script({when: 'See ', replies: ['I have seen it.']});
	const terminal = await claude.openTerminal({cwd: claude.project('shop')});
	await terminal.run('claude -- "See @~/private.txt and more"');
	await terminal.waitFor('I have seen it.');
	expect(JSON.stringify(claude.requests())).toContain(privateText);
});
