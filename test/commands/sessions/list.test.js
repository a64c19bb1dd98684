import fs from 'node:fs';
import {afterAll, beforeAll, describe, expect, test} from 'vitest';
import {ids, refreshed, searcher} from '../../catalog/helpers.js';
import {Home, createHome, recorded, recordedId} from '../../helpers/home.js';
import {Transcript} from '../../helpers/transcript.js';

describe('the recordings', () => {
	const home = new Home();
	let rows;
	let search;
	beforeAll(async () => {
		rows = await home.stage('recorded-sessions').json(['list']);
		const profile = await home.profile();
		search = searcher(await refreshed(profile));
	});
	afterAll(() => home.remove());

	test('are all listed, newest first', () => {
		expect(rows.map(({id}) => id).sort()).toEqual(recorded.map(({id}) => id).sort());
		const times = rows.map(({lastActiveAt}) => lastActiveAt);
		expect(times).toEqual(times.toSorted().reverse());
	});

	test.for(recorded)('$scenario is listed as it was typed, and found by what was said', async expected => {
		const {kind, name, firstPrompt, cwd} = rows.find(({id}) => id === expected.id);
		expect({kind, name, cwd}).toEqual({kind: expected.kind, name: expected.name, cwd: home.staged(expected.worktree ?? expected.cwd)});
		expect(expected.firstPromptIsPrefix ? firstPrompt.slice(0, expected.firstPrompt.length) : firstPrompt).toBe(expected.firstPrompt);

		const {assistantPhrase, pastedPhrase, subagentPhrase, deadBranchPhrase, queuedPrompts = []} = expected;
		for (const phrase of [assistantPhrase, pastedPhrase, subagentPhrase, deadBranchPhrase, ...queuedPrompts].filter(Boolean)) {
			const results = await search(`"${phrase}"`);
			expect(results.find(({session}) => session.id === expected.id)?.snippet.text).toContain(phrase);
			const loose = await search(phrase);
			expect(loose.filter(({isNear}) => !isNear).map(({session}) => session.id)).toContain(expected.id);
		}
	});

	test.for(['filler', 'caveat', 'system-reminder', 'local-command-stdout', 'command-name', 'pasted_content', '"context usage"', 'parentUuid'])('%s is no hit', async query => {
		expect(await search(query, {isExact: true})).toEqual([]);
	});

	test('a row has every field, with null for what is unknown', () => {
		const id = recordedId('headless-api-error');
		const time = expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/);
		expect(rows.find(row => row.id === id)).toMatchObject({
			type: 'session',
			name: null,
			title: 'Translate the error catalog to German',
			firstPrompt: 'Translate the error catalog to German',
			kind: 'headless',
			state: 'closed',
			status: null,
			ending: 'failed',
			cwd: home.at('work/web_app.v2'),
			project: home.at('work/web_app.v2'),
			branch: expect.any(String),
			startedAt: time,
			lastActiveAt: time,
			prompts: 1,
			path: expect.stringContaining(`${id}.jsonl`),
			claudeDir: home.claudeDir,
			pinned: false,
			expiresAt: time,
		});
		expect(new Set(rows.map(row => Object.keys(row).join(',')))).toHaveLength(1);
	});

	test('a misspelt word from the reply of a headless session finds it', async () => {
		expect(await home.json(['list', 'storefornt'])).toMatchObject([{id: recordedId('headless-unnamed'), match: 'near', snippet: expect.stringContaining('storefront')}]);
		const {stdout, stderr} = await home.run(['list', 'storefornt']);
		expect(stdout).toContain('storefront backend');
		expect(stderr).toContain('“storefront”');
		expect(await home.json(['list', 'storefornt', '--exact'])).toEqual([]);
	});

	test('a hit in a subagent run leads to its parent, at the run', async () => {
		const [{session, place}] = await search('"no dotenv loader"');
		expect(session.id).toBe(recordedId('subagent'));
		expect(fs.readFileSync(place.path).subarray(place.start).toString().split('\n')[0]).toContain('no dotenv loader');
	});

	test('--limit keeps the first rows', async () => {
		expect(await ids(home, '--limit', '2')).toEqual(rows.slice(0, 2).map(({id}) => id));
	});

	test('the exit code says whether anything was found', async () => {
		expect(await home.run(['list', 'redis', '--exact'])).toMatchObject({exitCode: 0, stderr: ''});
		expect(await home.run(['list', 'xyzzyplugh'])).toMatchObject({exitCode: 1, stdout: '', stderr: expect.stringContaining('No session matches')});
	});
});

test('with no sessions it offers the demo, and does not make the Claude directory', async () => {
	const home = createHome();
	fs.rmdirSync(home.claudeDir);
	expect(await home.run(['list'])).toMatchObject({exitCode: 1, stdout: '', stderr: expect.stringContaining('--demo')});
	expect(fs.existsSync(home.claudeDir)).toBe(false);
});

test('injected text is neither a title nor a hit', async () => {
	const home = createHome();
	new Transcript(home)
		.prompt('<local-command-caveat>Caveat: aardvark</local-command-caveat>', {isMeta: true})
		.prompt('<command-name>/cost</command-name>')
		.prompt('<local-command-stdout>badger</local-command-stdout>')
		.prompt(['<ide_opened_file>cheetah</ide_opened_file>', '<ide_selection>dingo</ide_selection>', 'Mend the zebra'].map(text => ({type: 'text', text})))
		.tool('Read', {file_path: '/a'}, 'yak <system-reminder>echidna</system-reminder>')
		.save();
	expect(await home.json(['list', 'zebra', 'yak'])).toMatchObject([{title: 'Mend the zebra', prompts: 1}]);
	expect(await ids(home, '-aardvark -badger -cheetah -dingo -echidna')).toHaveLength(1);
});

test('a session whose transcript was swept is expired, and found by its prompts alone', async () => {
	const home = createHome();
	const session = new Transcript(home).prompt('Tune the pelican').typed('Tune the pelican').typed('/rename birds').typed('/exit').reply('Done, walrus').save();
	expect(await ids(home, 'walrus')).toEqual([session.id]);
	fs.rmSync(session.path);
	expect(await ids(home, 'walrus')).toEqual([]);
	expect(await home.json(['list', 'pelican'])).toMatchObject([{id: session.id, state: 'expired', name: 'birds', path: null, prompts: 1, cwd: session.cwd, snippet: 'Tune the pelican'}]);
});

test('several Claude directories are listed together, and one that is not named is left out', async () => {
	const [home, other] = [createHome(), createHome()];
	const own = new Transcript(home).prompt('shared word').save();
	const synced = new Transcript(other, {time: Date.now()}).prompt('shared word').save();
	fs.symlinkSync(other.claudeDir, home.at('link'));
	expect(await home.json(['list', 'shared', ...[home.claudeDir, other.claudeDir, 'link'].flatMap(folder => ['--claude-dir', folder])]))
		.toMatchObject([{id: synced.id, claudeDir: other.claudeDir}, {id: own.id, claudeDir: home.claudeDir}]);
	expect(await ids(home)).toEqual([own.id]);
	expect(await home.json(['list'], {env: {CLAUDE_CONFIG_DIR: other.claudeDir}})).toMatchObject([{id: synced.id}]);
});

test('escape sequences in a name never reach the terminal', async () => {
	const home = createHome();
	new Transcript(home).prompt('hello \u001B]0;title\u0007 \u009B2J').name('red\u001B[31m\u009B2J').save();
	for (const flags of [[], ['--json']]) {
		const {stdout} = await home.run(['list', 'hello', ...flags]);
		expect(stdout).toContain('red');
		expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
	}
});
