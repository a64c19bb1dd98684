// The session that is meant comes first, and opens at the message that is meant.
import {describe, expect, test} from 'vitest';
import {createHome} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';
import {searching} from './helpers.js';

test('in the demo, the session that a query means comes first', async () => {
	const home = createHome();
	const wanted = {
		'why did we ship orders twice?': 'Payments: webhook dedupe',
		'shrinking image': 'Shrink the product page images',
		authrf: 'auth-refactor',
		'rounded checkout': 'Fix checkout rounding error',
		'the one where terrafrom was locked': 'terraform-cleanup',
		'paged too often, noisy alerts': 'Quieten the overnight alerts',
		'stuck in the cart drawer': 'Make the cart drawer work by keyboard',
		'upgrading postgres without downtime': 'postgres-17-upgrade',
		'books and electronics tax': 'Support mixed VAT rates on an invoice',
		'no schema change on fridays': 'Add an index for order history',
	};
	const found = {};
	for (const query of Object.keys(wanted)) {
		const [first] = await home.json(['--demo', 'list', '--limit', '1', query]);
		found[query] = first?.title;
	}

	expect(found).toEqual(wanted);
});

test.for([
	['search-word-forms', 'tracking deliveries', 'Track the last delivery'],
	['search-filler-words', 'when I asked about the cider invoice rounding', 'Cider invoice rounding'],
	['search-rank-ignores-frequency', 'pressLock', 'pressLock'],
	['observer-sessions', 'wasp trap', 'wasp trap'],
])('in %s, “%s” finds the first session first', async ([name, query, snippet]) => {
	const [first] = await createHome().stage(`reported-cases/${name}`).json(['list', query]);
	expect(first).toMatchObject({id: expect.stringMatching(/^00010001/), snippet: expect.stringContaining(snippet)});
});

test('a title that an older release left in another file goes to its own session, and leaves with that file', async () => {
	const home = createHome();
	const titled = new Transcript(home).prompt('Mend the press').reply('Mended.').save();
	await home.run(['index']);
	const holder = new Transcript(home).record({type: 'summary', summary: 'Cider press repair', leafUuid: titled.records.at(-1).uuid}).prompt('Count the crates').save();
	expect(await home.json(['list', 'cider'])).toMatchObject([{id: titled.id, title: 'Cider press repair', at: null}]);
	home.write(holder.path, '');
	expect(await home.json(['list'])).toMatchObject([{title: 'Mend the press'}]);
});

describe('ranking', () => {
	test('words in one message beat the same words apart, and words side by side beat both', async () => {
		const {ids} = await searching({
			near: session => session.prompt('Hello').reply('One more thing, and then a long aside. The ledger drifts, I think.'),
			together: session => session.prompt('Hello').reply('The ledger is one more thing, and then a long aside. It drifts.'),
			apart: session => session.prompt('Hello').reply('The ledger.').reply('It drifts.'),
		});
		expect(await ids('ledger drifts')).toEqual(['near', 'together', 'apart']);
	});

	test('a form of a word comes before a correction of it', async () => {
		const {ids} = await searching({form: session => session.prompt('Rounding at checkout'), typo: session => session.prompt('Grounded at checkout')});
		expect(await ids('rounded checkout')).toEqual(['form', 'typo']);
	});

	test('a name typed whole wins over any amount of talk', async () => {
		const {ids} = await searching({
			named: session => session.prompt('Hello').name('cart-total'),
			talk: session => session.prompt('cart total').reply('cart total').prompt('cart-total').name('the cart-total bug'),
		});
		expect([await ids('cart total'), await ids('cart-total')]).toEqual([['named', 'talk'], ['named', 'talk']]);
	});

	test('of two loose matches, the closer by Fuse’s score comes first', async () => {
		const {ids} = await searching({
			close: session => session.prompt('Hello').name('auth-refactor'),
			far: session => session.prompt('Hello').name('a-utility-hook-for-roles-fix'),
			farther: session => session.prompt('Hello').name('alpha-unit-tests-hide-red-flags'),
			other: session => session.prompt('Hello').name('laughter-first'),
		});
		const [first, ...rest] = await ids('authrf');
		expect([first, rest.sort()]).toEqual(['close', ['far', 'farther']]);
	});

	test('the list holds its first row through every key of a question with a typo', async () => {
		const {ids} = await searching({
			meant: session => session.prompt('Why does the migration lock the table?'),
			other: session => session.prompt('Why does the build fail?'),
		});
		const query = 'migartion locks the table?';
		const firsts = [];
		for (let length = 1; length <= query.length; length++) {
			const [first] = await ids(query.slice(0, length));
			firsts.push(first);
		}

		expect(firsts).toEqual(firsts.map(() => 'meant'));
	});
});

describe('missing words', () => {
	test('a row names them, and filler alone finds nothing', async () => {
		const {home, ids} = await searching({only: session => session.prompt('What about the pelican?')});
		expect(await home.json(['list', 'pelican', 'Walrus'])).toMatchObject([{match: 'near', missing: ['Walrus']}]);
		expect(await home.run(['list', 'pelican', 'Walrus'])).toMatchObject({stdout: expect.stringContaining('(no “Walrus”)')});
		expect(await home.json(['list', 'pelican', 'Walrus', '--exact'])).toEqual([]);
		expect([await ids('what about the walrus'), await ids('pelican "walrus"'), await ids('what about')]).toEqual([[], [], ['only']]);
	});

	test.for([[1, 10], [6, 6]])('beside %i full matches, %i rows are listed and no long tail', async ([full, listed]) => {
		const {ids} = await searching(Object.fromEntries(Array.from({length: 30}, (_, index) => [
			`s${index}`, session => session.prompt(index < full ? 'pelican walrus' : 'pelican'),
		])));
		expect(await ids('pelican walrus')).toHaveLength(listed);
	});

	test('a word that was said very often is still found where only a tool printed it', async () => {
		const {search} = await searching({
			printed: session => session.prompt('pelican').tool('Bash', {}, 'walruses'),
			chatty(session) {
				for (let count = 0; count < 1600; count++) {
					session.reply('walrus');
				}

				return session;
			},
		});
		expect(await search('walrus')).toMatchObject([{session: {id: 'chatty'}}, {session: {id: 'printed'}, isNear: false, snippet: {text: 'walruses'}}]);
		expect(await search('pelican walrus', {limit: 1})).toMatchObject([{session: {id: 'printed'}, isNear: false, missing: []}]);
	});
});

describe('the hit', () => {
	test('is where the words stand together, and `show --around` opens it', async () => {
		const {home} = await searching({
			one: session => session.prompt('Run it')
				.tool('Bash', {}, 'no tests; the module is named main, and we extract it later')
				.tool('Bash', {}, 'ImportError: No module named extract')
				.tool('Bash', {}, 'extract: no such module, named or not'),
		});
		const [{snippet, at}] = await home.json(['list', 'no module named extract']);
		expect(snippet).toBe('ImportError: No module named extract');
		expect(await home.run(['show', 'one', '--around', at, '--tools', '--max-chars', '600'])).toMatchObject({stdout: expect.stringContaining('ImportError')});
	});

	test('says when a resume will not bring it back', async () => {
		const {home} = await searching({
			compacted: session => session.prompt('Hello').reply('A pelican.').message({type: 'system', subtype: 'compact_boundary'}).prompt('A walrus.'),
			rewound: session => session.prompt('Hello').reply('Hi').prompt('An ocelot.').reply('Yes').prompt('A narwhal.', {parentUuid: session.records[1].uuid}),
		});
		const rows = await Promise.all(['pelican', 'walrus', 'ocelot', 'narwhal'].map(word => home.json(['list', word])));
		expect(rows.map(([{lost}]) => lost)).toEqual(['compacted', null, 'rewound', null]);
		expect(await home.run(['list', 'pelican'])).toMatchObject({stdout: expect.stringContaining('said before a compaction · A pelican.')});
	});

	test('of `file:` and `commit:` is the edit or the commit', async () => {
		const printed = '[main 1a2b3c4] Round half to even';
		const {search} = await searching({
			one: session => session.prompt('Fix it')
				.tool('Edit', {file_path: '/app/src/cart/total.ts', old_string: 'a', new_string: 'b'}, 'ok')
				.tool('Bash', {command: 'git commit -m x'}, printed, {toolUseResult: {gitOperation: {commit: {sha: '1a2b3c4'}}}}),
		});
		const edited = [{snippet: {text: 'Edited /app/src/cart/total.ts'}, at: expect.any(String)}];
		expect([await search('file:cart/*.ts'), await search('file:*.{ts,js}'), await search('file:src/*.ts')]).toMatchObject([edited, edited, []]);
		expect([await search('commit:1a2b3c4d5e6f'), await search('commit:1a2b3c5')]).toMatchObject([[{snippet: {text: printed}}], []]);
	});
});

describe('what is a word', () => {
	test('any run of the parts of a long name is, and a phrase is found across the cut in a long message', async () => {
		const words = Array.from({length: 1200}, (_, index) => `w${index}`);
		const {ids} = await searching({one: session => session.prompt('Hello').reply('TestCheckAndNotifySkipsHiddenCommandWhenTheCacheIsStale').reply(words.join(' '))});
		const phrases = [380, 400, 420, 800, 820].map(start => `"${words.slice(start, start + 40).join(' ')}"`);
		for (const query of ['skipshiddencommand', 'NotifySkips', 'whenthecacheisstale', ...phrases]) {
			expect(await ids(query), query).toEqual(['one']);
		}
	});

	test('the line numbers of a file that was read are not, and neither is base64', async () => {
		const blob = Buffer.from(Array.from({length: 900}, (_, index) => (index * index * 7919) % 251)).toString('base64');
		const wrapped = blob.replaceAll(/.{76}/g, '$&\n');
		const paths = Array.from({length: 9}, () => 'services/billing/src/main/java/com/example/billing/InvoiceRounding').join('\n');
		const {ids} = await searching({one: session => session.prompt('Hello').tool('Read', {}, '   517\tpelican\n   518\theron').tool('Bash', {}, `${blob} walrus\n${wrapped}\n\n${paths}`)});
		const piece = /\/([a-z\d]{12,})\//i.exec(blob)[1];
		expect([await ids('517'), await ids(`"${piece}"`), await ids('pelican walrus invoicerounding -xyzzy "billing"')]).toEqual([[], [], ['one']]);
	});
});
