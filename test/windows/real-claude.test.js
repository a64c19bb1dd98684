// The real claude.exe, talking to the mock API. Only headless: under Wine its terminal interface cannot start.
import {randomUUID} from 'node:crypto';
import {once} from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import {expect, onTestFinished, test} from 'vitest';
import {openJournal} from '../../source/fleet/restore/journal.js';
import {cli, createHome, root} from '../helpers/home.js';
import {claudePackage, offlineSettings} from '../helpers/real-claude.js';
import {npm} from '../helpers/windows.js';

/** Gives the folder that holds claude.exe. */
async function installClaude() {
	const folder = path.join(os.tmpdir(), claudePackage.replaceAll(/\W/g, '-'));
	const programFolder = path.join(folder, `node_modules/@anthropic-ai/claude-code-win32-${process.arch}`);
	if (!fs.existsSync(path.join(folder, 'package-lock.json'))) {
		await npm(['install', '--prefix', folder, claudePackage]);
	}

	return programFolder;
}

async function startMock(home, scripts) {
	const files = [home.write('scripts.json', JSON.stringify(scripts)), home.write('requests.jsonl', '')];
	const mock = execa(process.execPath, [path.join(root, 'test/helpers/mock-api.js'), ...files], {reject: false});
	onTestFinished(() => mock.kill());
	const [address] = await once(mock.stdout, 'data');
	Object.assign(home.env, {ANTHROPIC_BASE_URL: String(address).trim(), ANTHROPIC_API_KEY: 'made-up-key', ...offlineSettings});
	return () => fs.readFileSync(files[1], 'utf8').trim().split('\n').at(-1);
}

test('claude.exe fires our hooks, is resumed in its directory, and calls our MCP server', {timeout: 900_000}, async () => {
	const home = createHome();
	home.env.PATH += `;${await installClaude()}`;
	const lastRequest = await startMock(home, [
		{when: 'Fix the cider', replies: ['Invoices are now rounded once.']},
		{when: 'What did we do', replies: [{tool: 'mcp__ccmuster__search_sessions', input: {query: 'cider invoices'}}, 'Thanks.']},
	]);
	const cwd = path.dirname(home.write('work/My App_é/readme.md', ''));
	const claude = (...args) => execa('claude', args, {cwd, env: home.env, extendEnv: false, stdin: 'ignore'});
	const id = randomUUID();

	await home.run(['hooks', 'install']);
	await claude('-p', 'Fix the cider invoices', '--session-id', id);
	const {dataDir} = await home.profile();
	expect(openJournal(dataDir).flags.read(id)).toMatchObject({pid: expect.any(Number)});
	expect(await home.json(['list', 'cider'])).toMatchObject([{id, cwd}]);

	expect(await home.run(['resume', id, '--', '-p', 'And the refunds'])).toMatchObject({exitCode: 0, stdout: expect.stringContaining('Done.')});
	expect(lastRequest()).toMatch(/Invoices are now rounded once.*And the refunds/);

	await claude('mcp', 'add', '--scope', 'user', 'ccmuster', '--', process.execPath, cli, 'mcp');
	await claude('-p', 'What did we do?', '--allowedTools', 'mcp__ccmuster');
	expect(lastRequest()).toContain(`id: ${id}`);
});
