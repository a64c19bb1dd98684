// A Windows Claude directory seen from WSL. A folder is mounted as /mnt/c in a private namespace, and Windows' programs are stand-ins.
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import {beforeEach, expect, test} from 'vitest';
import {cli, createHome, fixtures} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';
import {snapshot} from '../keeping/helpers.js';
import {definition} from '../memory/setting.js';

const claudeDir = '/mnt/c/Users/ana/.claude';
const project = String.raw`C:\Users\ana\My Shop`;

let home;
let session;

function run(...args) {
	const mountDrive = ['unshare', '-rm', 'sh', '-c', 'mount --bind "$HOME/mnt" /mnt && exec "$@"', 'sh'];
	return execa(mountDrive[0], [...mountDrive.slice(1), process.execPath, cli, '--claude-dir', claudeDir, ...args], {
		cwd: home.path, env: home.env, extendEnv: false, stdin: 'ignore', reject: false,
	});
}

async function json(...args) {
	const {stdout} = await run(...args, '--json');
	return stdout.split('\n').filter(Boolean).map(line => JSON.parse(line));
}

beforeEach(async ({skip}) => {
	const {failed} = await execa('unshare', ['-rm', 'true'], {reject: false});
	skip(failed, 'no private mount can be made here');
	home = createHome();
	const folder = `.${claudeDir}/projects/C--Users-ana-My-Shop`;
	const id = '11111111-0000-4000-8000-000000000000';
	const note = String.raw`${project}\.claude\agent-memory\billing\MEMORY.md`;
	session = new Transcript(home, {id, cwd: project, file: home.at(folder, `${id}.jsonl`)})
		.prompt('Fix the cider invoices').tool('Write', {file_path: note, content: '- Refunds go to the first card\n'}, 'Written').reply('Done.');
	home.write(session.path, session.records.map(record => `${JSON.stringify(record)}\n`).join(''));
	home.write(`${folder}/memory/MEMORY.md`, '- Cider is taxed apart\n');
	home.write('mnt/c/Users/ana/My Shop/.claude/agents/billing.md', definition('billing', 'memory: project'));
	home.write('mnt/c/Users/ana/My Shop/.claude/agent-memory/billing/MEMORY.md', '- Refunds go to the first card\n');
});

test('projects, memories and their writers are found through the mounted drive', async () => {
	const cwd = '/mnt/c/Users/ana/My Shop';
	expect(await json('list')).toMatchObject([{id: session.id, cwd, project: cwd}]);
	expect(await json('who', 'cider')).toMatchObject([{agent: 'main', project: cwd}]);
	expect(await json('who', 'refunds')).toMatchObject([{agent: 'billing', project: cwd}]);
	expect(await json('learned')).toMatchObject([{agent: 'billing', session: session.id}]);
	expect(await json('doctor')).not.toContainEqual(expect.objectContaining({check: 'project-moved'}));
});

test('a session is resumed with Windows’ claude.exe, and never with Linux’s', async () => {
	home.write('bin/claude', '#!/bin/sh\necho linux\n', {mode: 0o755});
	expect(await run('resume', session.id)).toMatchObject({exitCode: 2, stderr: expect.stringContaining('no `claude.exe` on PATH')});
	home.write('bin/claude.exe', '#!/bin/sh\necho "$PWD|$*|$CLAUDE_CONFIG_DIR"\n', {mode: 0o755});
	expect(await run('resume', session.id)).toMatchObject({exitCode: 0, stdout: `/mnt/c/Users/ana/My Shop|--resume ${session.id}|`});
	expect(await run('resume', session.id, '--cwd', home.path)).toMatchObject({exitCode: 2, stderr: expect.stringContaining('not on a Windows drive')});
});

test.for([['claude.exe', 'running'], ['notepad.exe', 'interrupted']])('a session whose pid Windows has given to %s is %s', async ([program, state]) => {
	const pidFile = {pid: 4242, sessionId: session.id, cwd: project, startedAt: Date.now(), pidDomain: `win32:${os.hostname().toUpperCase()}`, entrypoint: 'cli', kind: 'interactive'};
	home.write(`.${claudeDir}/sessions/4242.json`, JSON.stringify(pidFile));
	home.write('bin/tasklist.exe', `#!/bin/sh\nprintf '"${program}","4242","Console","1","9 K"\\r\\n'\n`, {mode: 0o755});
	expect(await json('list')).toMatchObject([{state}]);
});

test.for([
	['hooks', 'install'],
	['service', 'install'],
	['move', '/mnt/c/Users/ana/My Shop', '/mnt/c/Users/ana', '--yes'],
	['pack', '11111111', '--output', 'shop.tar.gz'],
	['delete', '11111111', '--yes'],
])('%s is refused with the reason, and writes nothing', async args => {
	const before = snapshot(home.at('mnt'));
	expect(await run(...args)).toMatchObject({exitCode: 2, stderr: expect.stringContaining('cannot be done to Windows’ Claude directory from WSL')});
	expect(snapshot(home.at('mnt'))).toEqual(before);
});

test('an archive is not unpacked into Windows’ directory', async () => {
	const archive = path.join(fixtures, 'archives/windows.tar.gz');
	expect(await run('unpack', archive, '--yes')).toMatchObject({exitCode: 2, stderr: expect.stringContaining('would be given Linux paths')});
});
