// What a resume brings back, and what it says that it does not.
import fs from 'node:fs';
import process from 'node:process';
import {execa} from 'execa';
import {expect, onTestFinished, test} from 'vitest';
import {readLaunchFlags} from '../../../source/claude/launch/flags.js';
import {configure, endSession, fakeClaude, writePidFile} from '../../helpers/fleet.js';
import {createHome} from '../../helpers/home.js';

/** A process with these arguments has the session open for one `list`, and is then killed. */
async function launch(session, args, {isSeen = true} = {}) {
	const claude = execa('sh', ['-c', 'read -r _', 'claude', ...args], {reject: false});
	onTestFinished(() => claude.kill());
	writePidFile(session, {pid: claude.pid});
	if (isSeen) {
		await session.home.run(['list']);
	}

	claude.kill('SIGKILL');
	await claude;
}

test.runIf(process.platform === 'linux')('without hooks, a refresh records a restriction, until a later launch goes unseen', async () => {
	const home = createHome();
	const runs = fakeClaude(home);
	const session = endSession(home, 'careful', {isKilled: true});
	expect(await home.run(['resume', session.id, '--print'])).toMatchObject({stderr: expect.stringContaining('Launch flags unknown')});

	await launch(session, ['--restricted', '--agents', '{"secret":{}}']);
	expect(await home.json(['restore', '--dry-run'])).toMatchObject([{launchKnown: true, replayed: ['--restricted'], withheld: ['--agents']}]);
	expect(await home.run(['resume', session.id, '--print', '--no-replay'])).toMatchObject({stderr: expect.stringContaining('--agents, --restricted')});
	await home.run(['resume', session.id]);
	expect(runs()).toMatchObject([{args: ['--restricted', '--resume', session.id]}]);

	await launch(session, ['--tools', 'Read'], {isSeen: false});
	expect(await home.json(['restore', '--dry-run'])).toMatchObject([{launchKnown: false}]);
});

test.each([
	[['--betas', 'context-1m-2025-08-07', '--safe-mode'], [['--betas', 'context-1m-2025-08-07'], ['--safe-mode']], []],
	[['--betas', 'context-1m-2025-08-07', 'a prompt'], [['--betas', 'context-1m-2025-08-07']], ['--betas']],
	[['--system-prompt', '--bare', '--flag-of-tomorrow=secret', '-d'], [], ['--system-prompt', '--flag-of-tomorrow', '-d']],
	[['--model', 'opus', '--resume', 'abc', '-n', '--bare', '--permission-mode', 'plan', '--', '--text'], [], []],
	[['-p', 'a prompt', '--permission-mode=plan'], [], ['--permission-mode']],
])('every flag is replayed or named: %j', (argv, kept, withheld) => {
	expect(readLaunchFlags(argv, '/')).toEqual({kept, withheld});
});

test.runIf(process.platform === 'linux')('claudeArguments go into every resume, and do not pile up', async () => {
	const home = createHome();
	const runs = fakeClaude(home);
	const session = endSession(home, 'any');
	const claudeArguments = ['--effort', 'low', '--debug'];
	configure(home, {claudeArguments});
	await launch(session, ['--restricted', ...claudeArguments]);
	expect(await home.run(['resume', session.id, '--', 'Go on'])).toMatchObject({stderr: 'Replaying --restricted'});
	expect(runs()).toMatchObject([{args: ['--restricted', ...claudeArguments, '--resume', session.id, 'Go on']}]);
});

test.runIf(process.platform === 'linux').each(['{"permissions":{"deny":["Bash"]}}', 'deny.json'])('a --settings in claudeArguments does not hide the loss of %s', async settings => {
	const home = createHome();
	const session = endSession(home, 'careful');
	home.write(`${session.cwd}/deny.json`, '{}');
	await launch(session, ['--settings', settings]);
	configure(home, {claudeArguments: ['--settings', '{"theme":"dark"}']});
	expect(await home.run(['resume', session.id, '--print'])).toMatchObject({stderr: expect.stringContaining('Not replayed: --settings')});
});

test.runIf(process.platform === 'linux').each([
	[['--settings', '{"theme": "dark"}']],
	[['--settings=theme.json']],
	[['--settings', 'theme.json']],
])('%j, when it came from claudeArguments, is neither lost nor given twice until they change', async claudeArguments => {
	const home = createHome();
	const session = endSession(home, 'themed');
	home.write(`${session.cwd}/theme.json`, '{}');
	configure(home, {claudeArguments});
	await launch(session, claudeArguments);
	const {stdout, stderr} = await home.run(['resume', session.id, '--print']);
	expect(stderr).not.toContain('Not replayed');
	expect(stdout.match(/--settings/g)).toHaveLength(1);

	configure(home, {claudeArguments: ['--settings', '{}']});
	expect(await home.run(['resume', session.id, '--print'])).toMatchObject({stderr: expect.stringContaining('Not replayed: --settings')});
});

test.runIf(process.platform === 'linux')('a relative --settings in claudeArguments is named as lost in another directory', async () => {
	const home = createHome();
	const session = endSession(home, 'careful');
	home.write(`${session.cwd}/agent.json`, '{"permissions":{"deny":["Bash"]}}');
	home.write('elsewhere/agent.json', '{}');
	configure(home, {claudeArguments: ['--settings', 'agent.json']});
	await launch(session, ['--settings', 'agent.json']);
	expect(await home.run(['resume', session.id, '--print', '--cwd', home.at('elsewhere')])).toMatchObject({stderr: expect.stringContaining('Not replayed: --settings')});
});

test('a symlinked --claude-dir reaches Claude Code as it was spelt', async () => {
	const home = createHome();
	const runs = fakeClaude(home);
	const {id} = endSession(home, 'work');
	fs.renameSync(home.claudeDir, home.at('real'));
	fs.symlinkSync(home.at('real'), home.at('link'));
	await home.run(['resume', id, '--claude-dir', 'link']);
	expect(runs()[0].env.CLAUDE_CONFIG_DIR).toBe(home.at('link'));
});
