import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {buffer} from 'node:stream/consumers';
import zlib from 'node:zlib';
import tar from 'tar-stream';
import {expect, test} from 'vitest';
import {createRewriter} from '../../source/keeping/archive/path-rewriter.js';
import {writePidFile} from '../helpers/fleet.js';
import {createHome} from '../helpers/home.js';
import {openTerminal} from '../helpers/terminal.js';
import {Transcript} from '../helpers/transcript.js';
import {projectFolder, read, snapshot, writeFullSession} from './helpers.js';

async function pack(home, ...args) {
	const {stdout} = await home.run(['pack', ...args], {encoding: 'buffer', stripFinalNewline: false});
	return Buffer.from(stdout);
}

const unpack = (home, input, ...args) => home.json(['unpack', '-', '--yes', ...args], {input});

/** Two machines, each with the project in its own home. */
function createMachines() {
	const [laptop, desktop] = [createHome(), createHome()];
	fs.mkdirSync(desktop.at('work/app'), {recursive: true});
	return {laptop, desktop, session: writeFullSession(laptop, 'ledger')};
}

function goOn(home, id, prompt) {
	new Transcript(home, {id, time: Date.now() - 60_000}).prompt(prompt).reply('Done.').leave().save();
}

async function readEntries(archive) {
	const extract = tar.extract();
	extract.end(zlib.gunzipSync(archive));
	const entries = [];
	for await (const entry of extract) {
		entries.push({name: entry.header.name, content: await buffer(entry)});
	}

	return entries;
}

/** The first entry is the manifest. With `isListed`, its list of files is made to agree with the others. */
async function writeEntries([first, ...entries], {isListed = true, ...fields} = {}) {
	const files = entries.map(({name, content = ''}) => ({name, size: content.length}));
	const archive = tar.pack();
	archive.entry({name: first.name}, JSON.stringify({...JSON.parse(first.content), ...isListed && {files}, ...fields}));
	for (const {content = '', ...header} of entries) {
		archive.entry(header, content);
	}

	archive.finalize();
	return zlib.gzipSync(await buffer(archive));
}

test('a session arrives in another home and path with all its files, its name and fresh mtimes', async () => {
	const {laptop, desktop, session} = createMachines();
	const {id} = session;
	laptop.write(`${projectFolder(laptop, session.cwd)}/memory/MEMORY.md`, '- A note\n');
	await laptop.run(['rename', id, 'the books']);
	for (const name of Object.keys(snapshot(laptop.claudeDir))) {
		fs.utimesSync(path.join(laptop.claudeDir, name), 1000, 1000);
	}

	const file = laptop.at('books.tar.gz');
	expect(await laptop.run(['pack', '--project', session.cwd, '--memory', '--output', file])).toMatchObject({exitCode: 0, stderr: expect.stringContaining('unredacted')});
	expect(await laptop.run(['pack', id, '--output', file])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('already exists')});
	const cwd = path.dirname(desktop.write('src/my shöp/readme.md', ''));
	expect(await desktop.run(['unpack', file, '--cwd', cwd])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('--yes')});
	expect(await desktop.run(['unpack', file, '--dry-run'])).toMatchObject({exitCode: 0, stdout: expect.stringContaining('Add 1 session')});
	expect(snapshot(desktop.path)).toEqual({'src/my shöp/readme.md': ''});

	expect(await desktop.json(['unpack', file, '--cwd', cwd, '--yes'])).toMatchObject([{id, outcome: 'added'}]);
	expect(await desktop.json(['list'])).toMatchObject([{id, cwd, name: 'the books', state: 'closed'}]);
	const folder = path.relative(desktop.claudeDir, projectFolder(desktop, cwd));
	const files = snapshot(desktop.claudeDir);
	expect(Object.keys(files)).toEqual([
		`file-history/${id}/0a1b@v1`,
		'plans/plan-of-ledger.md',
		...[`${id}.jsonl`, `${id}/subagents/agent-a1.jsonl`, `${id}/subagents/agent-a1.meta.json`, `${id}/tool-results/b1.txt`, 'memory/MEMORY.md'].sort().map(name => `${folder}/${name}`),
		`tasks/${id}/1.json`,
	]);
	expect(Object.values(files).join('')).not.toContain(laptop.path);
	expect(read(/saved to: ([^"]+)/.exec(files[`${folder}/${id}.jsonl`])[1])).toBe('output ledger');
	expect(Object.keys(files).filter(name => fs.statSync(path.join(desktop.claudeDir, name)).mtimeMs < Date.now() - 600_000)).toEqual([`${folder}/memory/MEMORY.md`]);
});

test('a session that went on at one end is brought up to date, in either direction, unless it is open', async () => {
	const {laptop, desktop, session} = createMachines();
	const {id} = session;
	const first = await pack(laptop, id);
	await unpack(desktop, first);
	expect(await unpack(desktop, first)).toMatchObject([{outcome: 'unchanged'}]);
	expect(await unpack(laptop, await pack(desktop, id))).toMatchObject([{outcome: 'unchanged'}]);

	goOn(desktop, id, 'Add the refunds');
	desktop.write(`.claude/tasks/${id}/1.json`, '{"subject":"task","status":"completed"}');
	desktop.write('.claude/plans/plan-of-ledger.md', '# newer plan');
	expect(await unpack(desktop, first)).toMatchObject([{outcome: 'unchanged'}]);
	const [second, original] = [await pack(desktop, id), read(session.path)];
	const pidFile = writePidFile(session);
	expect(await laptop.run(['unpack', '-', '--yes'], {input: second})).toMatchObject({exitCode: 2, stderr: expect.stringContaining('still open')});
	fs.rmSync(pidFile);
	expect(await unpack(laptop, second)).toMatchObject([{id, outcome: 'updated'}]);
	const updated = read(session.path);
	expect([updated.startsWith(original), updated.slice(original.length).trim().split('\n').length, updated.includes(desktop.path)]).toEqual([true, 3, false]);
	expect(read(laptop.at(`.claude/tasks/${id}/1.json`))).toContain('completed');
	expect(Object.values(snapshot(laptop.at('.claude/plans')))).toEqual(['# newer plan', '# plan ledger']);

	session.name('renamed').save();
	expect(await unpack(desktop, await pack(laptop, id))).toMatchObject([{outcome: 'updated'}]);
	expect(await desktop.json(['list'])).toMatchObject([{name: 'renamed', prompts: 2}]);
});

test('one that went on at both ends loses neither side, and the fork is made once', async () => {
	const {laptop, desktop, session: {id}} = createMachines();
	await unpack(desktop, await pack(laptop, id));
	goOn(laptop, id, 'On the laptop');
	goOn(desktop, id, 'On the desktop');
	const before = snapshot(desktop.claudeDir);
	const [fork] = await unpack(desktop, await pack(laptop, id));
	expect(fork).toMatchObject({outcome: 'forked', packedId: id, id: expect.not.stringContaining(id)});
	expect(snapshot(desktop.claudeDir)).toMatchObject(before);
	goOn(laptop, id, 'And further');
	expect(await unpack(desktop, await pack(laptop, id))).toMatchObject([{id: fork.id, outcome: 'updated'}]);
	expect(await desktop.run(['show', fork.id])).toMatchObject({stdout: expect.stringMatching(/On the laptop.*And further/s)});
	const rows = await desktop.json(['list']);
	expect(rows.map(({title}) => title).sort()).toEqual(['Work on ledger', `Work on ledger (from ${os.hostname()})`]);
	expect(Object.keys(snapshot(desktop.at('.claude/plans')))).toHaveLength(2);
});

test.each([
	['only its name', transcript => `${JSON.stringify({type: 'custom-title', customTitle: 'the books', sessionId: transcript.id})}\n`],
	['its first line, and the zero bytes of a power cut', transcript => `${read(transcript.path).split('\n')[0]}\n${'\0'.repeat(100)}`],
	['its first line, with a BOM, CRLF and a blank line', transcript => `\uFEFF${read(transcript.path).split('\n')[0]}\r\n\r\n`],
])('a transcript here that has %s gains the rest', async (_, makeStart) => {
	const {laptop, desktop, session} = createMachines();
	const start = makeStart(session);
	const file = desktop.write(`${projectFolder(desktop, desktop.at('work/app'))}/${session.id}.jsonl`, start);
	await unpack(desktop, await pack(laptop, session.id), '--cwd', desktop.at('work/app'));
	expect(read(file).slice(0, start.length)).toBe(start);
	expect(await desktop.run(['show', session.id])).toMatchObject({stdout: expect.stringMatching(/Work on ledger.*Done with ledger/s)});
});

test('a session that is opened while the question is on the screen is left alone', async () => {
	const {laptop, desktop, session} = createMachines();
	await unpack(desktop, await pack(laptop, session.id));
	goOn(desktop, session.id, 'Add the refunds');
	laptop.write('books.tar.gz', await pack(desktop, session.id));
	const terminal = await openTerminal(laptop);
	await terminal.run('ccmuster unpack books.tar.gz; echo "status $?"');
	await terminal.waitFor('Unpack it?');
	writePidFile(session);
	await terminal.run('y');
	await terminal.waitFor('status 2');
	expect(read(session.path)).not.toContain('refunds');
});

test('a memory that is here already is merged only when asked', async () => {
	const {laptop, desktop, session} = createMachines();
	laptop.write(`${projectFolder(laptop, session.cwd)}/memory/MEMORY.md`, 'There');
	const memory = path.dirname(desktop.write(`${projectFolder(desktop, desktop.at('work/app'))}/memory/MEMORY.md`, 'Here'));
	const input = await pack(laptop, session.id, '--memory');
	expect(await desktop.run(['unpack', '-', '--yes'], {input})).toMatchObject({stderr: expect.stringContaining('not merged')});
	expect(Object.values(snapshot(memory))).toEqual(['Here']);
	await unpack(desktop, input, '--merge-memory');
	expect(Object.values(snapshot(memory))).toEqual(['Here', 'There']);
});

test('an archive that is damaged, oversized or holds anything else is refused whole', {timeout: 240_000}, async () => {
	const {laptop, desktop, session: {id}} = createMachines();
	const good = await pack(laptop, id);
	const entries = await readEntries(good);
	const manifest = JSON.parse(entries[0].content);
	const strangers = ['settings.json', `sessions/${id}/folder/settings.json`, `sessions/${id}/folder/subagents/../../../x`, String.raw`memory/0/..\x.md`, 'memory/0/hook.sh'];
	const asMemory = entries.map(entry => ({...entry, name: entry.name.replace(id, 'memory')}));
	const cases = [
		[Buffer.alloc(0), 'empty or cut short'],
		[good.subarray(0, -4), 'cut short'],
		[Buffer.from(good.with(-6, good.at(-6) ^ 1)), 'damaged'],
		[Buffer.from('Some text'), 'not a .tar.gz'],
		[await writeEntries(entries.slice(0, -1), {isListed: false}), 'cut short'],
		[await writeEntries([...entries, {name: `sessions/${id}/plans/x.md`}], {isListed: false}), 'does not list'],
		[await writeEntries([...entries, {name: `sessions/${id}/plans/x.md`, type: 'symlink', linkname: '../settings.json'}]), 'only plain files'],
		[await writeEntries(entries, {version: 2}), 'newer ccmuster'],
		[await writeEntries(entries, {files: manifest.files.map(file => ({...file, size: 2 ** 33}))}), 'limit of 16 GiB'],
		[await writeEntries(asMemory, {sessions: [{...manifest.sessions[0], id: 'memory'}]}), 'manifest is damaged'],
		...await Promise.all(strangers.map(async name => [await writeEntries([...entries, {name, content: '{}'}]), 'not a file of a session'])),
	];
	for (const [input, reason] of cases) {
		expect(await desktop.run(['unpack', '-', '--yes'], {input})).toMatchObject({exitCode: 2, stderr: expect.stringContaining(reason)});
		expect(snapshot(desktop.path)).toEqual({});
	}
});

test('the manifest has no separators, and an archive from Windows unpacks here', async () => {
	const {laptop, desktop, session: {id}} = createMachines();
	const [first] = await readEntries(await pack(laptop, id));
	const {files: _, ...manifest} = JSON.parse(first.content);
	expect(JSON.stringify(manifest)).not.toMatch(/[\\/]/);

	const home = ['C:', 'Users', 'ana'];
	const project = [...home, 'work', 'app'];
	const output = String.raw`C:\Users\ana\.claude\projects\C--Users-ana-work-app\ID\tool-results\b1.txt`.replace('ID', id);
	const content = new Transcript(laptop, {id, cwd: project.join('\\')}).prompt(`Read ${output}`).records.map(record => `${JSON.stringify(record)}\n`).join('');
	await unpack(desktop, await writeEntries([first, {name: `sessions/${id}/transcript.jsonl`, content}, {name: `sessions/${id}/folder/tool-results/b1.txt`, content: 'found'}], {
		home, claudeDirs: [[...home, '.claude']], projects: [{path: project, formerPaths: []}], sessions: [{...manifest.sessions[0], cwd: project, folders: ['C--Users-ana-work-app']}],
	}));
	const [row] = await desktop.json(['list']);
	expect([row.cwd, read(JSON.parse(read(row.path)).message.content.slice('Read '.length))]).toEqual([desktop.at('work/app'), 'found']);
});

test.each([
	[{text: 'cd /app/src && cat /app.\n/app/x'}, {text: 'cd /new/$&é/src && cat /new/$&é.\n/new/$&é/x'}],
	[{text: '/app2 /app.old /app-b /appé /srv/app ~/app'}, {text: '/app2 /app.old /app-b /appé /srv/app ~/app'}],
	// eslint-disable-next-line no-template-curly-in-string
	...['from "@/app/page"', '**/app/**', '${root}/app', '[locale]/app', 'href="/app/login"', '[Log in](/app/login)'].map(text => [{text}, {text}]),
	[{text: '@/home/ana and **/home/ana**'}, {text: String.raw`@D:\ana and **D:\ana**`}],
	[{text: 'cd "/home/ana"'}, {text: String.raw`cd "D:\ana"`}],
	[{thinking: 'in "/app"', signature: 'x+/app/y', data: '+/app/', '/app/a': 1}, {thinking: 'in "/app"', signature: 'x+/app/y', data: '+/app/', '/new/$&é/a': 1}],
	[{cwd: '/home/ana/src/a.ts'}, {cwd: String.raw`D:\ana\src\a.ts`}],
])('paths in %j are replaced only where they stand whole, and never in signed or encoded text', (before, after) => {
	const rewrite = createRewriter([['/app', '/new/$&é'], ['/home/ana', String.raw`D:\ana`], ['/', '/root']]);
	expect(JSON.parse(rewrite(Buffer.from(JSON.stringify(before))))).toEqual(after);
});

test.each([
	['millions of escapes in signed text', {thinking: '\n'.repeat(7_000_000)}],
	['a path of millions of folders', {text: `/app${'/a'.repeat(7_000_000)}`}],
	['thousands of paths', {text: '/app/a\n'.repeat(50_000)}],
])('a line with %s is rewritten whole', (_, fields) => {
	const line = JSON.stringify({...fields, cwd: '/app'});
	expect(createRewriter([['/app', '/new']])(Buffer.from(line)).equals(Buffer.from(line.replaceAll('/app', '/new')))).toBe(true);
});

test('sessions that arrive are not taken for interrupted ones, whether they were open or closed', async () => {
	const {laptop, desktop, session} = createMachines();
	writeFullSession(laptop, 'okapi');
	new Transcript(laptop, {time: Date.now() - 60_000}).prompt('Still open').save();
	expect(await unpack(desktop, await pack(laptop, '--project', session.cwd))).toHaveLength(3);
	expect(await desktop.json(['restore', '--dry-run'])).toEqual([]);
});

test('an archive with nothing new asks nothing, brings back no deleted file, and says how to reach another --cwd', async () => {
	const {laptop, desktop, session} = createMachines();
	const input = await pack(laptop, session.id);
	await unpack(desktop, input);
	fs.rmSync(desktop.at(`.claude/tasks/${session.id}/1.json`));
	const before = snapshot(desktop.claudeDir);
	const cwd = path.dirname(desktop.write('src/app/readme.md', ''));
	expect(await desktop.run(['unpack', '-', '--cwd', cwd], {input})).toMatchObject({exitCode: 0, stderr: expect.stringContaining(`ccmuster move ${desktop.at('work/app')} ${cwd}`)});
	expect(snapshot(desktop.claudeDir)).toEqual(before);
});

test('two memories that would land in one folder are merged only when asked', async () => {
	const [laptop, desktop] = [createHome(), createHome()];
	for (const name of ['api', 'web']) {
		laptop.write(`${projectFolder(laptop, new Transcript(laptop, {cwd: laptop.at('mono', name)}).prompt(name).save().cwd)}/memory/MEMORY.md`, name);
		desktop.write(`mono/${name}/readme.md`, '');
	}

	desktop.write('mono/.git/HEAD', 'ref: refs/heads/main\n');
	const input = await pack(laptop, '--project', laptop.at('mono'), '--memory');
	expect(await desktop.run(['unpack', '-', '--dry-run'], {input})).toMatchObject({stdout: expect.stringContaining('not merged')});
	await unpack(desktop, input, '--merge-memory');
	expect(Object.values(snapshot(`${projectFolder(desktop, desktop.at('mono'))}/memory`)).sort()).toEqual(['api', 'web']);
});

test('a memory folder that the project names is told at both ends, and written only with --cwd', async () => {
	const {laptop, desktop, session} = createMachines();
	for (const home of [laptop, desktop]) {
		home.write('work/app/.claude/settings.local.json', '{"autoMemoryDirectory": "~/notes"}');
	}

	laptop.write('notes/MEMORY.md', '- A note\n');
	expect(await laptop.run(['pack', session.id, '--memory', '--dry-run'])).toMatchObject({stdout: expect.stringContaining('from ~/notes')});
	const input = await pack(laptop, session.id, '--memory');
	expect(await desktop.run(['unpack', '-', '--yes'], {input})).toMatchObject({stderr: expect.stringContaining('loads its auto memory from ~/notes')});
	expect(snapshot(desktop.at('notes'))).toEqual({});
	await unpack(desktop, input, '--cwd', desktop.at('work/app'));
	expect(snapshot(desktop.at('notes'))).toEqual({'MEMORY.md': '- A note\n'});
});

test('after /cd at the other end, the two projects stay two', async () => {
	const {laptop, desktop, session} = createMachines();
	const {id} = session;
	await unpack(desktop, await pack(laptop, id));
	const [there, here] = [laptop, desktop].map(home => path.dirname(home.write('infra/readme.md', '')));
	const text = read(session.prompt(`Copy ${session.cwd}/a over ${there}/a`, {cwd: there}).save().path);
	laptop.write(`${projectFolder(laptop, there)}/${id}.jsonl`, `${text}${JSON.stringify({type: 'relocated', sessionId: id, relocatedCwd: there})}\n`);
	fs.rmSync(session.path);
	expect(await unpack(desktop, await pack(laptop, id))).toMatchObject([{outcome: 'updated', cwd: here}]);
	expect(read(`${projectFolder(desktop, desktop.at('work/app'))}/${id}.jsonl`)).toContain(`Copy ${desktop.at('work/app')}/a over ${here}/a`);
});

test('a session with a very long name and hundreds of directories can be unpacked', async () => {
	const {laptop, desktop, session} = createMachines();
	for (let index = 0; index < 250; index++) {
		session.prompt('Next', {cwd: `${session.cwd}/${index}`});
	}

	session.title('word '.repeat(300)).save();
	expect(await unpack(desktop, await pack(laptop, session.id))).toMatchObject([{outcome: 'added'}]);
});

test('a subagent that went on by itself brings its turns and output, and replaces nothing that is newer here', async () => {
	const {laptop, desktop, session} = createMachines();
	await unpack(desktop, await pack(laptop, session.id));
	goOn(desktop, session.id, 'Meanwhile at the desk');
	const task = desktop.write(`.claude/tasks/${session.id}/1.json`, '{"id":"1","status":"completed"}');
	session.run('reviewer', {agentId: 'a1'}).prompt('The okapi is slow').save();
	session.run('tester', {agentId: 'a2'}).prompt('The tapir fails').save();
	laptop.write(session.path.replace('.jsonl', '/tool-results/b2.txt'), 'A gerenuk');
	const input = await pack(laptop, session.id);
	expect(await unpack(desktop, input)).toMatchObject([{outcome: 'updated'}]);
	expect(snapshot(path.join(projectFolder(desktop, desktop.at('work/app')), session.id))).toMatchObject({
		[path.join('subagents', 'agent-a1.jsonl')]: expect.stringMatching(/Review ledger[^]*okapi/),
		[path.join('subagents', 'agent-a2.jsonl')]: expect.stringContaining('tapir'),
		[path.join('tool-results', 'b2.txt')]: 'A gerenuk',
	});
	expect(read(task)).toContain('completed');
	expect(await unpack(desktop, input)).toMatchObject([{outcome: 'unchanged'}]);
});

test('an old archive does not bring back what was cut out of a subagent’s run', async () => {
	const {laptop, session} = createMachines();
	const run = session.run('reviewer', {agentId: 'a2'}).prompt('Look').save();
	const scrubbed = read(run.path);
	session.time = run.reply('The key is hunter2').save().time;
	session.reply('It has looked.').save();
	const input = await pack(laptop, session.id);
	fs.writeFileSync(run.path, scrubbed);
	expect(await unpack(laptop, input)).toMatchObject([{outcome: 'unchanged'}]);
	expect(read(run.path)).toBe(scrubbed);
});

// eslint-disable-next-line no-template-curly-in-string
test.each(['from "@/src/app/page"', '**/src/app/**', '${root}/src/app/page.tsx', '$(pwd)/src/app'])('%s is no path of the project /src/app', text => {
	const line = JSON.stringify({text});
	expect(createRewriter([['/src/app', '/home/bo/app']])(Buffer.from(line)).toString()).toBe(line);
});
