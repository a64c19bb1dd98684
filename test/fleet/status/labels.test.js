import fs from 'node:fs';
import {expect, test} from 'vitest';
import {configure, endSession, fakeClaude, offered} from '../../helpers/fleet.js';
import {createHome} from '../../helpers/home.js';

async function names(home, ...words) {
	const rows = await home.json(['list', ...words]);
	return rows.map(({name}) => name).sort();
}

test('a rename leaves the transcript alone, is found by, and is handed over at the next resume', async () => {
	const home = createHome();
	const runs = fakeClaude(home);
	const session = endSession(home, 'old', {typed: '/exit'});
	const before = fs.statSync(session.path);
	expect(await home.json(['rename', 'old', 'invoice', 'rounding'])).toEqual([{id: session.id, name: 'invoice rounding', previous: 'old'}]);
	expect(fs.statSync(session.path)).toMatchObject({size: before.size, mtimeMs: before.mtimeMs});
	expect(await names(home, 'rounding')).toEqual(['invoice rounding']);
	await home.run(['resume', 'invoice rounding']);
	expect(runs()).toMatchObject([{args: ['--resume', session.id, '-n', 'invoice rounding']}]);

	session.name('invoice rounding').save();
	await home.run(['rename', session.id, 'renamed again']);
	expect(await names(home)).toEqual(['renamed again']);

	session.name('named in Claude Code').save();
	expect(await names(home)).toEqual(['named in Claude Code']);
	await home.run(['resume', session.id]);
	expect(runs()[1].args).toEqual(['--resume', session.id]);
});

test('a rename says how to undo it', async () => {
	const home = createHome();
	const {id} = endSession(home, 'old');
	expect(await home.run(['rename', id, 'first'])).toMatchObject({stdout: expect.stringContaining(`rename ${id.slice(0, 8)} --clear`)});
	expect(await home.run(['rename', id, 'second'])).toMatchObject({stdout: expect.stringContaining(`rename ${id.slice(0, 8)} -- first`)});
	expect(await names(home)).toEqual(['second']);
	await home.run(['rename', id, '--', 'first']);
	expect(await names(home)).toEqual(['first']);
	await home.run(['rename', id, '--clear']);
	expect(await names(home)).toEqual(['old']);
});

test.each([
	[[], 'either its new name or --clear'],
	[[' \n'], 'either its new name or --clear'],
	[['new', '--clear'], 'either its new name or --clear'],
	[['x'.repeat(201)], 'A name may have 200 characters'],
])('rename refuses %j', async (words, message) => {
	const home = createHome();
	expect(await home.run(['rename', endSession(home, 'old').id, ...words])).toMatchObject({exitCode: 2, stderr: expect.stringContaining(message)});
});

test('rename warns of a name that another session has, in any letter case', async () => {
	const home = createHome();
	endSession(home, 'billing');
	const {id} = endSession(home, 'old');
	expect(await home.run(['rename', id, 'Billing'])).toMatchObject({exitCode: 0, stderr: expect.stringContaining('1 other session has the name “Billing”')});
	expect(await home.run(['rename', id, 'invoices'])).toMatchObject({exitCode: 0, stderr: ''});
});

test('a hidden session is out of lists and restore until it is unhidden', async () => {
	const home = createHome();
	const at = Date.now() - 5000;
	for (const name of ['api', 'web', 'docs']) {
		endSession(home, name, {at});
	}

	expect(await home.run(['hide', 'api', 'nobody'])).toMatchObject({exitCode: 1});
	expect(await offered(home)).toHaveProperty('api');
	await home.run(['hide', 'api', 'web']);
	expect(await offered(home)).toEqual({docs: 'shutdown'});
	expect(await names(home)).toEqual(['docs']);
	expect(await home.json(['list', 'is:hidden'])).toMatchObject([{hidden: true}, {hidden: true}]);
	expect(await home.json(['unhide', 'api', 'docs'])).toMatchObject([{changed: true}, {changed: false}]);
	expect(await offered(home)).toEqual({api: 'shutdown', docs: 'shutdown'});
	configure(home, {hide: ['docs']});
	expect(await offered(home)).toEqual({api: 'shutdown'});
});

test.each([['rename', 'names', 'new'], ['unhide', 'hidden']])('%s leaves a newer version’s record as it is', async (command, folder, ...words) => {
	const home = createHome();
	const {id} = endSession(home, 'old');
	const {dataDir} = await home.profile();
	const file = home.write(`${dataDir}/${folder}/${id}.json`, '{"version":2}');
	expect(await home.run([command, id, ...words])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('Upgrade')});
	expect(fs.readFileSync(file, 'utf8')).toBe('{"version":2}');
});
