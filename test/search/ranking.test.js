import {afterAll, beforeAll, expect, test} from 'vitest';
import fc from 'fast-check';
import {refreshed, searcher} from '../catalog/helpers.js';
import {createHome, Home} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';

const home = new Home();
const day = 86_400_000;
let search;

beforeAll(async () => {
	// Each is newer than the one before, so a table that expects this order is not met by age alone.
	let time = Date.now() - day;
	const add = (id, options) => {
		time += 60_000;
		return new Transcript(home, {id, time, ...options}).prompt('Hello');
	};

	const say = (id, text, options) => add(id, options).reply(text).save();
	add('_name').name('webhook').save();
	add('_longer-name').name('webhook dedupe').save();
	add('_title').title('Handle a webhook').save();
	say('_said', 'We retry the webhook.');
	say('_said-later', 'The webhook has no retry.');
	add('_tool').tool('Bash', {command: 'ls'}, 'webhook.log').save();
	say('_typo', 'A webhok.');
	for (const id of ['_1', '_2', '_3', '_4']) {
		say(id, 'A kumquat.');
	}

	say('_kumquot', 'A kumquot.');
	add('_auth').name('auth-refactor').title('Replace cookies').save();
	say('_accents', 'Añado paginación en la Straße; ПРИВЕТ.');
	say('_decomposed', 'Un re\u0301sume\u0301.');
	say('_cjk', '可以分块读取文件。データベースを更新した。데이터베이스를 고쳤다 🦊');
	say('_code', 'Call getUserName, then HTTPServer, with max_pool_size from src/cart/total.ts.');
	say('_cpp', 'It is C++ and throws TypeError: nope. Use **bold type** here,\nplease.');
	say('_c', 'It is C and throws a TypeError. Quixotic.');
	say('ab12cd34-0000-4000-8000-000000000000', 'Nothing.');
	say('_mentions-id', 'See ab12cd34 and ab12cd35.');
	say('_headless', 'Nothing.', {entrypoint: 'sdk-cli', cwd: home.at('work/Mi Tienda'), gitBranch: 'fix/cents'});
	add('_failed').reply('API Error: 500', {isApiErrorMessage: true}).save();
	add('_agent').record({type: 'agent-setting', agentSetting: 'auditor'}).record({type: 'pr-link', prNumber: 42, prUrl: 'https://example.com/shop/pull/42'}).save();
	add('_parent').reply('An ocelot.').save().run('code-reviewer').prompt('A narwhal.').tool('Write', {file_path: '/src/café.ts', content: ''}, 'ok').save();
	add('_editor').tool('Edit', {file_path: '/src/pay.ts'}, 'ok').tool('Read', {file_path: '/src/read.ts'}, 'ok').tool('Edit', {file_path: '/src/no.ts'}, 'no', {isError: true}).save();
	say('_old', 'Nothing.', {time: Date.parse('2020-03-04T12:00:00Z')});
	add('_expired').typed('Hello');
	const profile = await home.profile();
	search = searcher(await refreshed(profile));
});
afterAll(() => home.remove());

/** Ids in order, without their underscore. A near result ends in `~`. */
async function winners(query, options) {
	const results = await search(query, options);
	return results.map(({session, isNear}) => `${session.id.replace(/^_|-0{4}.*/, '')}${isNear ? '~' : ''}`).join(' ');
}

test.for([
	['webhook', 'name longer-name title said-later said tool'],
	['WEBHO', 'longer-name name title typo said-later said tool'],
	['webhok', 'typo longer-name~ name~ title~ said-later~ said~ tool~'],
	['retry webhook', 'said-later said longer-name~ name~ title~ tool~'],
	['"webho" retry', ''],
	['ocelot narwhal', 'parent'],
	['cookies', 'auth'],
	['tienda', 'headless'],
	['cents', 'headless'],
	['ocel* narwhal', 'parent'],
	['that conversation about zzqxv yesterday', ''],
	// Typos
	['kumquat', '4 3 2 1 kumquot~'],
	['ocelt', 'parent~'],
	['ocellot', 'parent~'],
	['ocalot', 'parent~'],
	['coelot narhwal', 'parent~'],
	['acalot', ''],
	['auht', 'auth~'],
	['refaktur', ''],
	['factor', 'auth~'],
	['nop', 'cpp'],
	['npe', ''],
	['превет', 'accents~'],
	// Prefixes
	['q', 'c'],
	['qu', 'c'],
	['qui', 'c'],
	['quix', 'c'],
	['uix', ''],
	// Accents and scripts
	['anado PAGINACION strasse привет', 'accents'],
	['résumé', 'decomposed'],
	['分块', 'cjk'],
	['块分', ''],
	['ベース', 'cjk'],
	['베이스', 'cjk'],
	['🦊', 'cjk'],
	// Code
	['getusername', 'code'],
	['user name http server', 'code'],
	['userName', 'code'],
	['max_pool_size', 'code'],
	['size pool', 'code'],
	['size_pool', ''],
	['src/cart/total.ts', 'code'],
	['cart/total.t', 'code'],
	['c++', 'cpp'],
	['TypeError:', 'cpp c~'],
	// Phrases and exclusions
	['"retry the webhook"', 'said'],
	['"webhook retry"', ''],
	['"retry the webhok"', ''],
	['"retry the web"', ''],
	['"retry the web', 'said'],
	['"use bold type here, please"', 'cpp'],
	['webhook -retry -dedupe -handle -webhok', 'name tool'],
	['retry -"no retry"', 'said'],
	['retry -webhok -web', 'said-later said'],
	['ocelot -narwhal', ''],
	['throws -c++', 'c'],
	// Ids
	['ab12cd34-0000-4000-8000-000000000000', 'ab12cd34'],
	['AB12', 'ab12cd34 mentions-id'],
	['ab12cd36', ''],
])('%s finds “%s”', async ([query, expected]) => {
	expect(await winners(query)).toBe(expected);
});

test.for([['ocelot', 'parent'], ['ocelo', ''], ['ocalot', ''], ['kumquat', '4 3 2 1']])('with --exact, %s finds “%s”', async ([query, expected]) => {
	expect(await winners(query, {isExact: true})).toBe(expected);
});

test('a word that five sessions hold is not taken for a typo', async () => {
	expect(await winners('webhook -dedupe')).toBe('name title said-later said tool');
	expect(await winners('kumquat')).toBe('4 3 2 1 kumquot~');
});

test.for([
	['project:"mi tienda"', 'headless'],
	['project:work/mi', 'headless'],
	['project:teinda', ''],
	['branch:FIX/', 'headless'],
	['agent:auditor', 'agent'],
	['agent:code-reviewer', 'parent'],
	['pr:42', 'agent'],
	['pr:#42', 'agent'],
	['pr:4', ''],
	['pr:shop/pull', 'agent'],
	['file:src/pay.ts', 'editor'],
	['file:cafe.ts', 'parent'],
	['file:read.ts', ''],
	['file:no.ts', ''],
	['before:7d', 'old'],
	['before:2020-03-05', 'old'],
	['before:2020-03-04', ''],
	['is:named', 'auth longer-name name'],
	['is:headless', 'headless'],
	['is:failed', 'failed'],
	['is:expired', 'expired'],
])('%s keeps “%s”, and its negation the rest', async ([filter, expected]) => {
	const all = await winners('');
	expect(await winners(filter)).toBe(expected);
	expect(await winners(`-${filter}`)).toBe(all.split(' ').filter(id => !expected.split(' ').includes(id)).join(' '));
});

test.for([
	['-since:7d', 'old'],
	['since:2020-03-04 before:2020-03-05', 'old'],
	['-is:interactive', 'headless'],
	['webhok is:named', 'longer-name~ name~'],
])('%s keeps “%s”', async ([query, expected]) => {
	expect(await winners(query)).toBe(expected);
});

test('any query is answered, and a limit only cuts the answer short', async () => {
	const pieces = [...'"\'*^-:(){}[]\\+%_.\0\uD83D分é ', ' ', ' ', 'NEAR', 'AND', 'text:', 'is:', 'file:', 'project:', 'project:/', 'pr:', 'since:', 'webhook', 'webhok', 'retry', 'a', 'the', 'c++'];
	const query = fc.oneof(fc.string({unit: fc.constantFrom(...pieces), maxLength: 6}), fc.string({unit: 'binary'}));
	await fc.assert(fc.asyncProperty(query, fc.integer({min: 1, max: 7}), async (text, limit) => {
		const all = await winners(text);
		expect(await winners(text, {limit})).toBe(all.split(' ').slice(0, limit).join(' '));
	}), {numRuns: 300});
});

test('a job’s runs fold under the best, and only those that match as well are counted', async () => {
	const home = createHome();
	const run = text => new Transcript(home, {entrypoint: 'sdk-cli'}).prompt('Audit the lockfile').reply(text).save();
	const runs = ['A pelican met a walrus.', 'A walrus met a pelican.', 'A pelican.', 'Nothing.'].map(text => run(text));
	const search = searcher(await refreshed(await home.profile()));
	const results = await search('pelican walrus', {isFolded: () => true});
	expect(results).toMatchObject([{session: {id: expect.toBeOneOf([runs[0].id, runs[1].id])}, runCount: 2}]);
});

test('a short word is not found by chance inside a long title', async () => {
	const home = createHome();
	new Transcript(home).prompt('Based on the standardisation work, rewrite each discussion of the spelling in our guides').save();
	const short = new Transcript(home).prompt('Rewrite discussion').save();
	const search = searcher(await refreshed(await home.profile()));
	expect(await search('redis')).toMatchObject([{session: {id: short.id}}]);
});

test('a one-letter flag in a query excludes nothing, unless it is quoted', async () => {
	const home = createHome();
	new Transcript(home).prompt('Run mkdir -p first').save();
	const search = searcher(await refreshed(await home.profile()));
	expect(await search('mkdir -p')).toHaveLength(1);
	expect(await search('mkdir -"p"')).toEqual([]);
});
