import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {expect, onTestFinished, test, vi} from 'vitest';
import {Catalog} from '../../../source/catalog/catalog.js';
import {Home, createHome} from '../../helpers/home.js';
import {Transcript} from '../../helpers/transcript.js';
import {ids, refreshed, searcher} from '../helpers.js';

const animals = ['pelican', 'wälrus', '数据', 'getZebra', '🦊'];
const queries = [...animals, 'zebra', 'pe', 'pelican zebra 数据', 'pelicans walrsu', '"pelican wälrus"', '-pelican', 'file:数据', 'agent:explore'];
const paths = ['projects/a/s1.jsonl', 'projects/b/s1.jsonl', 'projects/a/s2.jsonl', 'projects/a/s1/subagents/agent-1.jsonl', 'projects/b/s1/tool-results/o.txt', 'history.jsonl'];

const writers = {
	prompt: (session, text) => session.prompt(text),
	reply: (session, text) => session.reply(text),
	edit: (session, text) => session.tool('Edit', {file_path: `/${text}`, new_string: text}, text),
	name: (session, text) => session.name(text),
	queue: (session, content) => session.record({type: 'queue-operation', operation: 'enqueue', content}),
	repeat: session => session.record(session.records[0] ?? {}),
	rewind: (session, text) => session.prompt(text, {parentUuid: session.records[0]?.uuid}),
};

const file = fc.constantFrom(...paths);
const words = fc.array(fc.constantFrom(...animals), {minLength: 1, maxLength: 2}).map(list => list.join(' '));
const step = fc.oneof(
	{
		weight: 6,
		arbitrary: fc.record({do: fc.constant('append'), file, records: fc.array(fc.tuple(fc.constantFrom(...Object.keys(writers)), words), {maxLength: 4}), held: fc.oneof(fc.nat(12), fc.nat(400))}),
	},
	fc.record({do: fc.constant('truncate'), file, cut: fc.oneof(fc.nat(3), fc.nat(1500))}),
	fc.record({do: fc.constantFrom('move', 'copy'), file, to: file}),
	fc.record({do: fc.constant('delete'), file}),
);

/** Changes files as Claude Code and its users do. An append holds back its last bytes until the next. */
function actor(home) {
	const sessions = new Map(paths.map(name => [name, new Transcript(home, {id: 's1', time: 1e12})]));
	const waiting = new Map();
	let clock = 0;
	return ({do: action, file, records, held, cut, to}) => {
		const target = path.join(home.claudeDir, file);
		if (action === 'append') {
			const session = sessions.get(file);
			const count = session.records.length;
			for (const [kind, text] of records) {
				writers[kind](session, text);
			}

			const rows = file === 'history.jsonl' ? records.map(([, display]) => ({timestamp: ++clock, sessionId: `s${clock % 4}`, display})) : session.records.slice(count);
			const bytes = Buffer.concat([waiting.get(file) ?? Buffer.alloc(0), Buffer.from(rows.map(row => `${JSON.stringify(row)}\n`).join(''))]);
			const end = Math.max(0, bytes.length - held);
			waiting.set(file, bytes.subarray(end));
			home.write(target, bytes.subarray(0, end), {flag: 'a'});
		} else if (fs.existsSync(target) && to) {
			fs.mkdirSync(path.dirname(path.join(home.claudeDir, to)), {recursive: true});
			(action === 'move' ? fs.renameSync : fs.copyFileSync)(target, path.join(home.claudeDir, to));
		} else if (fs.existsSync(target) && action === 'truncate') {
			waiting.delete(file);
			fs.truncateSync(target, Math.max(0, fs.statSync(target).size - cut));
		} else {
			fs.rmSync(target, {force: true});
		}
	};
}

async function answers(profile, catalog) {
	const search = searcher(catalog);
	const sorted = list => list.map(item => JSON.stringify(item, Object.keys(item).sort())).sort();
	const results = await Promise.all(queries.map(query => search(query)));
	return {
		// Two records on a line count as damage only if they are read together.
		sessions: catalog.sessions().map(session => ({...session, faults: undefined})),
		runs: sorted(catalog.runs()),
		edits: sorted(catalog.edits('')),
		prompts: catalog.sessions().map(session => catalog.loadPrompts(session)),
		results: results.map(found => found.map(({session, ...match}) => ({id: session.id, ...match}))),
	};
}

test('after any appends, truncations, moves and deletions, the index answers as a rebuilt one', async () => {
	await fc.assert(fc.asyncProperty(fc.array(fc.array(step, {minLength: 1, maxLength: 4}), {minLength: 4, maxLength: 16, size: 'max'}), async rounds => {
		const home = new Home();
		const profile = await home.profile();
		const [catalog, rebuilt] = [new Catalog([profile]), new Catalog([{...profile, cacheDir: home.at('rebuilt')}])];
		try {
			const act = actor(home);
			for (const steps of rounds) {
				for (const change of steps) {
					act(change);
				}

				await refreshed(profile, catalog);
			}

			expect(await answers(profile, catalog)).toEqual(await answers(profile, await refreshed(profile, rebuilt)));
		} finally {
			catalog.close();
			rebuilt.close();
			home.remove();
		}
	}), {numRuns: 30});
});

test('a file that was cut short and has regrown past its old size loses its old text', async () => {
	const home = createHome();
	const profile = await home.profile();
	const session = new Transcript(home).prompt('first').reply('pelican').save();
	await refreshed(profile);
	fs.truncateSync(session.path, fs.readFileSync(session.path).indexOf('\n') + 1);
	session.reply('walrus').reply('walrus again').save();
	const search = searcher(await refreshed(profile));
	expect([await search('pelican'), await search('walrus')]).toMatchObject([[], [{snippet: {text: 'walrus'}}]]);
});

test('a refresh reads only what was appended, even after a move', async () => {
	const home = createHome();
	const profile = await home.profile();
	const session = new Transcript(home);
	for (let turn = 0; turn < 200; turn++) {
		session.prompt('word '.repeat(1000)).typed('word '.repeat(1000));
	}

	session.save();
	const read = vi.spyOn(fs, 'readSync');
	onTestFinished(() => read.mockRestore());
	const bytesToRefresh = async () => {
		read.mockClear();
		await refreshed(profile);
		return read.mock.results.reduce((sum, {value}) => sum + value, 0);
	};

	expect(await bytesToRefresh()).toBeGreaterThan(2_000_000);
	session.prompt('pelican').typed('pelican').save();
	expect(await bytesToRefresh()).toBeLessThan(50_000);
	fs.renameSync(path.dirname(session.path), home.at('.claude/projects/moved'));
	expect(await bytesToRefresh()).toBeLessThan(50_000);
	expect(await searcher(await refreshed(profile))('pelican')).toMatchObject([{session: {prompts: 201}, snippet: {text: 'pelican'}}]);
});

test('a swept paste leaves the index without the rest of the history being read again', async () => {
	const home = createHome();
	const profile = await home.profile();
	const paste = home.write('.claude/paste-cache/abc123.txt', 'walrus');
	const pasted = {display: 'See [Pasted text #1]', pastedContents: {1: {contentHash: 'abc123'}}, sessionId: 'pasted', timestamp: 1e12};
	const others = Array.from({length: 500}, (_, index) => ({display: 'pelican '.repeat(100), sessionId: 'other', timestamp: 1e12 + index}));
	home.write('.claude/history.jsonl', [pasted, ...others].map(row => `${JSON.stringify(row)}\n`).join(''));
	expect(await searcher(await refreshed(profile))('walrus')).toMatchObject([{session: {title: 'See walrus'}, at: '0'}]);
	fs.rmSync(paste);
	const read = vi.spyOn(fs, 'readSync');
	onTestFinished(() => read.mockRestore());
	const catalog = await refreshed(profile);
	expect(read.mock.results.reduce((sum, {value}) => sum + value, 0)).toBeLessThan(50_000);
	expect(await searcher(catalog)('walrus')).toEqual([]);
	expect(catalog.sessions()).toEqual(await refreshed({...profile, cacheDir: home.at('rebuilt')}).then(rebuilt => rebuilt.sessions()));
});

test('an old session’s runs are looked at when it changes, and by `index` in any case', async () => {
	const home = createHome();
	const old = new Transcript(home, {cwd: home.at('work/old')}).prompt('Hello').save();
	const run = old.run('Explore').prompt('Look').save();
	fs.utimesSync(old.path, 1e9, 1e9);
	for (let count = 0; count < 25; count++) {
		new Transcript(home).prompt('Hello').save();
	}

	await home.run(['index']);
	run.reply('pelican').save();
	await home.run(['index']);
	expect(await ids(home, 'pelican')).toEqual([old.id]);
	run.reply('walrus').save();
	old.reply('Done').save();
	fs.utimesSync(old.path, 1e9, 1e9);
	expect(await ids(home, 'walrus')).toEqual([old.id]);
});

test('a file that could not be read is tried again, though it has not changed', async () => {
	const home = createHome();
	const profile = await home.profile();
	const session = new Transcript(home).prompt('pelican').save();
	const read = vi.spyOn(fs, 'readSync').mockImplementation(() => {
		throw Object.assign(new Error('i/o error'), {code: 'EIO', syscall: 'read'});
	});
	const catalog = await refreshed(profile).finally(() => read.mockRestore());
	expect([catalog.sessions(), catalog.skipped()]).toEqual([[], [{path: session.path, reason: 'i/o error', isLoss: true}]]);
	await refreshed(profile, catalog);
	expect([catalog.sessions(), catalog.skipped()]).toMatchObject([[{id: session.id}], []]);
});
