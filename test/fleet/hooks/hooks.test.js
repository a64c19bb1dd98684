import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import fc from 'fast-check';
import {
	describe, expect, onTestFinished, test,
} from 'vitest';
import {readLaunchFlags} from '../../../source/claude/launch/flags.js';
import {checkFleet} from '../../../source/doctor/checks/fleet.js';
import {installHooks, removeHooks} from '../../../source/fleet/hooks/install.js';
import {endSession, fakeClaude, offered} from '../../helpers/fleet.js';
import {createHome, root} from '../../helpers/home.js';

const read = file => fs.readFileSync(file, 'utf8');
const theirs = {hooks: [{type: 'command', command: 'notify'}]};

describe('settings.json', () => {
	test.each([
		['compact', JSON.stringify({model: 'opus', hooks: {SessionStart: [theirs], Stop: [theirs]}})],
		['tabs, CRLF and a BOM', `\uFEFF${JSON.stringify({hooks: {SessionEnd: [theirs]}, env: {A: 'é'}}, undefined, '\t').replaceAll('\n', '\r\n')}\r\n`],
		['odd spacing and numbers', '{ "a" : [1.50,  2e3],\n\n   "big": 12345678901234567890 }'],
		['nothing', '{}\n'],
		['an empty “hooks”', '{"model": "opus", "hooks": { }}'],
		['empty events', '{"hooks": {"SessionStart": [\n], "Stop": []}}'],
	])('install is repeatable and remove undoes it to the byte: %s', async (_case, text) => {
		const home = createHome();
		const file = home.write('.claude/settings.json', text);
		await home.run(['hooks', 'install']);
		const installed = read(file);
		expect(installed.match(/hook\.js/g)).toHaveLength(2);
		expect(installed).toMatch(/"timeout": ?10/);
		expect(await home.json(['hooks', 'install'])).toMatchObject([{changed: false}]);
		expect(read(file)).toBe(installed);
		await home.run(['hooks', 'remove']);
		expect(read(file)).toBe(text);
	});

	test('any other settings survive both', async () => {
		const home = createHome();
		const profile = await home.profile();
		fc.assert(fc.property(fc.dictionary(fc.string(), fc.jsonValue({maxDepth: 2}), {minKeys: 1}), fc.constantFrom(0, 2, '\t'), (settings, indent) => {
			const text = JSON.stringify(settings, undefined, indent);
			const file = home.write('.claude/settings.json', text);
			installHooks(profile);
			expect(Object.keys(JSON.parse(read(file)).hooks)).toEqual(['SessionStart', 'SessionEnd']);
			removeHooks(profile);
			expect(read(file)).toBe(text);
		}), {numRuns: 30});
	});

	test('a symlink stays one, and the file keeps its mode', async () => {
		const home = createHome();
		const target = home.write('dotfiles/settings.json', '{}');
		fs.chmodSync(target, 0o664);
		fs.symlinkSync(target, home.at('.claude/settings.json'));
		await home.run(['hooks', 'install']);
		expect(fs.readlinkSync(home.at('.claude/settings.json'))).toBe(target);
		expect([read(target), fs.statSync(target).mode & 0o777]).toEqual([expect.stringContaining('SessionEnd'), 0o664]);
	});

	test('a hard link stays one, and the file keeps its owner', async () => {
		const home = createHome();
		const file = home.write('.claude/settings.json', '{"model": "opus"}');
		fs.linkSync(file, home.at('dotfiles.json'));
		await home.run(['hooks', 'install']);
		expect(JSON.parse(read(home.at('dotfiles.json')))).toMatchObject({model: 'opus', hooks: {SessionEnd: [{}]}});
		await home.run(['hooks', 'remove']);
		expect(read(home.at('dotfiles.json'))).toBe('{"model": "opus"}');

		// Only root can give a file away.
		const owner = process.getuid() === 0 ? 1234 : process.getuid();
		fs.rmSync(home.at('dotfiles.json'));
		fs.chownSync(file, owner, -1);
		await home.run(['hooks', 'install']);
		expect([fs.statSync(file).uid, read(file)]).toEqual([owner, expect.stringContaining('SessionEnd')]);
	});

	test('an organisation’s allowManagedHooksOnly is reported, and the user’s own is not', async () => {
		const home = createHome();
		home.write('.claude/settings.json', '{"allowManagedHooksOnly": true}');
		expect(await home.run(['hooks', 'install'])).toMatchObject({stderr: expect.not.stringContaining('will not run')});
		const path = home.write('.claude/remote-settings.json', '\uFEFF{"allowManagedHooksOnly": true}\r\n');
		expect(await home.run(['hooks', 'install'])).toMatchObject({stderr: expect.stringMatching(/remote-settings.json sets allowManagedHooksOnly/)});
		expect(checkFleet([await home.profile()], [])).toMatchObject([{check: 'hooks-disabled', path}]);
	});

	test.each(['{"a": 1,}', '[]', '{"hooks": []}', '{"hooks": {"SessionEnd": {}}}', '{"hooks": {}, "hooks": {}}'])('%s is refused', async text => {
		const home = createHome();
		const file = home.write('.claude/settings.json', text);
		expect(await home.run(['hooks', 'install'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining(file)});
		expect(read(file)).toBe(text);
	});

	test('the doctor reports a hook whose script has gone, and installing again mends it', async () => {
		const home = createHome();
		const profile = await home.profile();
		await home.run(['hooks', 'install']);
		const file = home.at('.claude/settings.json');
		const installed = read(file);
		home.write(file, installed.replaceAll('hook.js', String.raw`it'\\''s gone.js`));
		expect(checkFleet([profile], [])).toMatchObject([{check: 'hook-path-missing', message: expect.stringContaining('/it\'s gone.js,')}]);
		await home.run(['hooks', 'install']);
		expect([read(file), checkFleet([profile], [])]).toEqual([installed, []]);
	});
});

describe('the hook', () => {
	/** Runs the installed command as Claude Code does, on behalf of a live process with these arguments. */
	async function hooked(home, session, args = [], entrypoint = 'cli') {
		await home.run(['hooks', 'install']);
		const {command} = JSON.parse(read(home.at('.claude/settings.json'))).hooks.SessionStart[0].hooks[0];
		const claude = execa('sh', ['-c', 'read -r _', 'claude', ...args], {reject: false, detached: true});
		onTestFinished(() => claude.kill());
		return {
			fire: (event, fields) => execa('sh', ['-c', command], {
				env: {...home.env, CLAUDE_PID: String(claude.pid), CLAUDE_CODE_ENTRYPOINT: entrypoint},
				extendEnv: false,
				input: JSON.stringify({session_id: session.id, cwd: session.cwd, hook_event_name: event, ...fields}),
			}),
			async end() {
				claude.kill();
				await claude;
			},
		};
	}

	test('shows a kill that left no pid file', async () => {
		const home = createHome();
		const session = endSession(home, 'idle');
		const claude = await hooked(home, session);
		await claude.fire('SessionStart', {source: 'resume'});
		expect(await offered(home)).toEqual({});
		await claude.end();
		expect(await offered(home)).toEqual({idle: 'killed'});
	});

	test('the end of a headless run does not close the session that is open', async () => {
		const home = createHome();
		const session = endSession(home, 'shared');
		const [open, script] = [await hooked(home, session), await hooked(home, session, [], 'sdk-cli')];
		await open.fire('SessionStart');
		await script.fire('SessionEnd', {reason: 'other'});
		await open.end();
		expect(await offered(home)).toEqual({shared: 'killed'});
	});

	test.runIf(process.platform === 'linux')('records flags, which a resume shows and replays, but no bypass or secret', async () => {
		const home = createHome();
		const runs = fakeClaude(home);
		const session = endSession(home, 'flags');
		const config = home.write('work/app/mcp.json', '{}');
		const args = ['a secret prompt', '--add-dir', '..', '--mcp-config', 'mcp.json', '--settings', '{"secret":1}', '--effort=high', '--dangerously-skip-permissions'];
		const claude = await hooked(home, session, args);
		await claude.fire('SessionStart', {source: 'startup'});
		await claude.fire('SessionEnd', {reason: 'prompt_input_exit'});
		const script = await hooked(home, session, ['-p'], 'sdk-cli');
		await script.fire('SessionStart', {source: 'resume'});

		const {stderr} = await home.run(['resume', session.id]);
		expect(stderr).toMatch(/Replaying --add-dir.*\nNot replayed: --settings, --dangerously-skip-permissions/);
		fs.rmSync(config);
		await home.run(['resume', session.id]);
		await home.run(['resume', session.id, '--no-replay']);
		expect(runs().map(({args}) => args.slice(0, -2))).toEqual([
			['--add-dir', home.at('work'), '--mcp-config', config, '--effort', 'high'], ['--add-dir', home.at('work'), '--effort', 'high'], [],
		]);
		const {dataDir} = await home.profile();
		expect(read(`${dataDir}/journal/flags/${session.id}.json`)).not.toContain('secret');
	});

	test.runIf(process.platform === 'linux')('a settings file is replayed until it sets a bypass', async () => {
		const home = createHome();
		const runs = fakeClaude(home);
		const session = endSession(home, 'settings');
		const file = home.write('work/app/mine.json', '{}');
		const claude = await hooked(home, session, ['--settings', file]);
		await claude.fire('SessionStart', {source: 'startup'});
		await claude.fire('SessionEnd', {reason: 'prompt_input_exit'});
		await home.run(['resume', session.id]);
		home.write(file, '{"permissions": {"defaultMode": "bypassPermissions"}}');
		expect(await home.run(['resume', session.id])).toMatchObject({stderr: expect.stringContaining(`Not replayed: --settings ${file}`)});
		expect(runs().map(({args}) => args.slice(0, -2))).toEqual([['--settings', file], []]);
	});

	test('installing warns when every hook is switched off', async () => {
		const home = createHome();
		home.write('.claude/settings.json', '{"disableAllHooks": true}');
		expect(await home.run(['hooks', 'install'])).toMatchObject({exitCode: 0, stderr: expect.stringContaining('disableAllHooks')});
	});

	const starts = ['../../x', 'a'].map(id => JSON.stringify({session_id: id, hook_event_name: 'SessionStart'}));

	test.each(['', 'not json', ...starts])('is silent and succeeds on %j with nowhere to write', async input => {
		const home = createHome();
		const {all, exitCode} = await execa(process.execPath, [path.join(root, 'dist/hook.js'), home.write('a file', '')], {
			input, all: true, env: {...home.env, CLAUDE_PID: String(process.pid)}, extendEnv: false,
		});
		expect({all, exitCode}).toEqual({all: '', exitCode: 0});
	});

	test('loads neither Ink nor SQLite', () => {
		const loaded = new Set(['hook.js']);
		for (const name of loaded) {
			const code = read(path.join(root, 'dist', name));
			expect(code).not.toMatch(/libsql|react|execa/);
			for (const [, chunk] of code.matchAll(/"\.\/([\w-]+\.js)"/g)) {
				loaded.add(chunk);
			}
		}
	});
});

test.each([
	[['--disallowedTools', 'Bash(git push:*) Edit', 'mcp__db__drop', 'Fix the bug'], [['--disallowedTools', 'Bash(git push:*) Edit', 'mcp__db__drop']]],
	[['--append-system-prompt', '--effort', 'low', '--', '--effort', 'max'], []],
	[['--add-dir', '/', 'and a prompt', '--add-dir', '/', '--strict-mcp-config'], [['--add-dir', '/'], ['--strict-mcp-config']]],
	[['--tools', '', '--permission-mode', 'bypassPermissions', '--allow-dangerously-skip-permissions', '--model', 'opus', '--effort'], [['--tools', '']]],
])('of %j only the allow-list is kept', (argv, kept) => {
	expect(readLaunchFlags(argv, '/').kept).toEqual(kept);
});
