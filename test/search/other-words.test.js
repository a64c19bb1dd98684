// Finding a session, or a memory, that says it in other words than the query.
import {describe, expect, test} from 'vitest';
import {parseQuery} from '../../source/search/query.js';
import {createHome} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';
import {connect} from '../mcp/client.js';
import {searching} from './helpers.js';

const said = texts => searching(Object.fromEntries(Object.entries(texts).map(([id, text]) => [id, session => session.prompt('Hello').reply(text)])));
const marked = ({snippet: {text, ranges}}) => ranges.map(range => text.slice(...range));

describe('words in a row', () => {
	const quoted = session => session.prompt('Hello').reply('The ocelot, the walrus and the pelican.').reply(`${'Padding. '.repeat(60)}So: pelican, walrus ocelot.`);
	const titled = session => session.prompt('An ocelot and a walrus and a pelican').title('Ocelot and walrus and pelican');

	test('come first, and are the snippet', async () => {
		const {search, ids} = await searching({quoted, titled});
		const [first] = await search('pelican walrus ocelot');
		expect(first).toMatchObject({session: {id: 'quoted'}, isNear: false, snippet: {text: expect.stringContaining('So: pelican, walrus ocelot.')}});
		expect([await ids('pelican walrus oce'), await ids('walrus pelican ocelot')]).toEqual([['quoted', 'titled'], ['titled', 'quoted']]);
	});

	test('still come first with a time beside them', async () => {
		const {ids} = await searching({quoted, titled});
		expect(await ids('pelican walrus ocelot last week')).toEqual(['quoted', 'titled']);
	});

	test('count for no more than other words when many sessions have them', async () => {
		const {ids} = await searching({titled, ...Object.fromEntries([1, 2, 3, 4, 5, 6].map(id => [`q${id}`, quoted]))});
		const [first] = await ids('pelican walrus ocelot');
		expect(first).toBe('titled');
	});

	test('come first when the filters leave only a few of those sessions', async () => {
		const others = Object.fromEntries([1, 2, 3, 4, 5, 6].map(id => [`q${id}`, session => quoted(session).tool('Edit', {file_path: '/work/old.js'}, 'ok')]));
		const {ids} = await searching({quoted, titled, ...others});
		expect(await ids('pelican walrus ocelot -file:old.js')).toEqual(['quoted', 'titled']);
	});
});

test.for([
	['check point', 'Save a checkpoint first.', ['checkpoint']],
	['work trees', 'Use a worktree.', ['worktree']],
	['precommit', 'The pre-commit step.', ['pre-commit']],
	['colours', 'Pick a color.', ['color']],
	['summarize', 'It summarises them.', ['summarises']],
	['licence', 'An MIT license.', ['license']],
	['ids', 'One ID each.', ['ID']],
	['hiding', 'It is hidden.', ['hidden']],
	['sluggish', 'The latency is high.', ['latency']],
	['pull request', 'Open a PR.', ['PR']],
])('%s finds “%s” as a near match, but not as a phrase or with --exact', async ([query, text, words]) => {
	const {search, ids} = await said({meant: text, other: 'Nothing.'});
	const results = await search(query);
	expect(results).toMatchObject([{session: {id: 'meant'}, isNear: true, missing: []}]);
	expect(marked(results[0])).toEqual(words);
	expect([await ids(`"${query}"`), await ids(query, {isExact: true}), await ids(`hello -"${query}"`)]).toEqual([[], [], ['other', 'meant']]);
});

test('the joined word beats its halves said apart', async () => {
	const {ids} = await said({joined: 'Save a checkpoint.', apart: 'A good point, can you check?'});
	expect(await ids('check point')).toEqual(['joined', 'apart']);
});

test('a synonym ranks below the word itself, is named, and is not sought in tool text', async () => {
	const {search} = await searching({
		titled: session => session.prompt('Hello').reply('The latency is high.').title('A slow page'),
		typed: session => session.prompt('Hello').reply('It is slow, with much latency.'),
		synonym: session => session.prompt('Hello').reply('The latency is high.'),
		printed: session => session.prompt('Hello').tool('Bash', {}, 'latency'),
	});
	const results = await search('slow');
	expect(results.map(({session, isNear, snippet}) => [session.id, isNear, snippet.synonyms])).toEqual([
		['titled', false, undefined],
		['typed', false, undefined],
		['synonym', true, [{typed: 'slow', found: 'latency'}]],
	]);
});

test('a session with a third of the words is listed only when none has them all', async () => {
	const {ids} = await said({whole: 'The docker image is big.', most: 'Pull the docker image.', little: 'A big customer.'});
	expect([await ids('docker image big'), await ids('docker ocelot big')]).toEqual([['whole', 'most'], ['whole', expect.any(String), expect.any(String)]]);
});

test('in tool text, the snippet is the word itself and not a synonym before it', async () => {
	const {search} = await searching({
		said: session => session.prompt('The latency is high.'),
		printed: session => session.prompt('Hello').tool('Bash', {}, 'latency').tool('Bash', {}, 'slow'),
	});
	expect(await search('slow')).toContainEqual(expect.objectContaining({isNear: false, snippet: expect.objectContaining({text: 'slow'})}));
});

test('a session that keeps coming back to the words beats one that has them once', async () => {
	const replies = texts => session => {
		for (const text of ['The pelican met a walrus.', ...texts]) {
			session.reply(text);
		}

		return session;
	};

	const {ids} = await searching({about: replies(['A pelican.', 'A walrus.']), aside: replies(['A heron.', 'A seal.'])});
	expect(await ids('pelican walrus')).toEqual(['about', 'aside']);
});

describe('a time in words', () => {
	// A Wednesday.
	const now = new Date(2025, 2, 12, 15).getTime();

	test.for([
		['yesterday', [2025, 2, 11], [2025, 2, 12]],
		['last week', [2025, 2, 3], [2025, 2, 10]],
		['on Wednesday', [2025, 2, 5], [2025, 2, 6]],
		['last month', [2025, 1, 1], [2025, 2, 1]],
		['back in December', [2024, 11, 1], [2025, 0, 1]],
		['in May 2023', [2023, 4, 1], [2023, 5, 1]],
		['mid February', [2025, 1, 1], [2025, 2, 1]],
		['at the end of January', [2025, 0, 1], [2025, 1, 1]],
	])('“%s” is a period, and no word to be found', ([words, start, end]) => {
		const {period, terms} = parseQuery(`pelican ${words}`, {now});
		expect(period).toEqual({start: new Date(...start).getTime(), end: new Date(...end).getTime()});
		expect(terms.filter(({isOptional}) => !isOptional).map(({text}) => text)).toEqual(['pelican']);
	});

	test('on a Sunday, “last weekend” is the one before', () => {
		const {period} = parseQuery('pelican last weekend', {now: new Date(2025, 2, 9, 12).getTime()});
		expect(period).toEqual({start: new Date(2025, 2, 1).getTime(), end: new Date(2025, 2, 3).getTime()});
	});

	test.for(['friday', 'last week', 'it may fail', 'pelican "last week"', 'pelican -february'])('“%s” names none', query => {
		expect(parseQuery(query, {now}).period).toBeUndefined();
	});

	test('lifts the sessions that fit, and filters none', async () => {
		const {search, ids} = await searching(Object.fromEntries(['january', 'february', 'march'].map((id, month) => [id, session => {
			session.time = new Date(2025, month, 10).getTime();
			return session.prompt('A pelican.');
		}])));
		const results = await search('pelican in January', {now});
		expect(results.map(({session, isNear, missing}) => [session.id, isNear, missing])).toEqual(['january', 'february', 'march'].map(id => [id, false, []]));
		expect([await ids('pelican', {now}), await ids('pelican in January', {now, isExact: true})]).toEqual([['march', 'february', 'january'], []]);
	});
});

describe('beyond `list`', () => {
	function homeWithMemories(memories) {
		const home = createHome();
		new Transcript(home).prompt('Hello').reply('The latency of checkout is high.').save();
		for (const [name, text] of Object.entries(memories)) {
			home.write(`.claude/agents/${name}.md`, `---\nname: ${name}\ndescription: Helps\nmemory: user\n---\n`);
			home.write(`.claude/agent-memory/${name}/MEMORY.md`, text);
		}

		return home;
	}

	test('every command and MCP tool says which other word it matched', async () => {
		const home = homeWithMemories({tuner: '- The latency comes from DNS\n'});
		const client = await connect(home, {cwd: home.at('.'), args: ['--all-projects']});
		const replies = [await client.call('search_sessions', {query: 'sluggish'}), await client.call('who_knows', {query: 'sluggish'})];
		await client.close();
		const printed = [await home.run(['list', 'sluggish']), await home.run(['search', 'sluggish']), await home.run(['who', 'sluggish'])];
		const texts = [...replies.map(({text}) => text), ...printed.map(({stdout}) => stdout)];
		expect(texts.map(text => text.split('“latency” for “sluggish”').length - 1)).toEqual([1, 1, 1, 2, 1]);
		const named = {synonyms: [{typed: 'sluggish', found: 'latency'}]};
		expect([await home.json(['search', 'sluggish']), await home.json(['who', 'sluggish'])]).toMatchObject([[named, named], [{matches: [named]}]]);
	});

	test('`who` takes compounds, times and words in a row, and lists nobody for a vague word alone', async () => {
		const home = homeWithMemories({
			scattered: '- An ocelot, a walrus and a pelican\n- Use the pre-commit step and a checkpoint\n',
			quoted: '- A walrus, an ocelot and a pelican\n- So: pelican, walrus ocelot\n- Slow\n- Latency\n',
		});
		const who = async query => {
			const rows = await home.json(['who', query]);
			return rows.map(({agent, missing, matches}) => [agent, missing, matches.map(({line}) => line)]);
		};

		expect(await who('pelican walrus ocelot')).toEqual([['quoted', [], [2, 1]], ['scattered', [], [1]]]);
		expect(await who('precommit check point last week')).toEqual([['scattered', [], [2]]]);
		expect(await who('slow')).toEqual([['quoted', [], [3]]]);
		expect(await who('which port does postgres use')).toEqual([]);
	});
});
