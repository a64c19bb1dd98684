import {expect, test} from 'vitest';
import {commandHint, parseArguments} from '../../source/commands/arguments.js';
import * as table from '../../source/commands/definitions/index.js';
import {createHome} from '../helpers/home.js';

test.for([
	['webhook retry', {command: '', words: ['webhook', 'retry']}],
	['list -word -is:headless -x', {command: 'list', words: ['-word', '-is:headless', '-x']}],
	['list -h', {command: 'list', flags: {help: ['']}}],
	['list a --limit 3 b', {command: 'list', words: ['a', 'b'], flags: {limit: ['3']}}],
	['--claude-dir list list --claude-dir=b=c', {command: 'list', flags: {'claude-dir': ['list', 'b=c']}}],
	['--json list', {command: 'list', flags: {json: ['']}}],
	['fix list', {command: '', words: ['fix', 'list']}],
	['--query index', {command: '', flags: {query: ['index']}}],
	['--query show list', {command: '', words: ['list'], flags: {query: ['show']}}],
	['list -- --force -h', {command: 'list', words: ['--force', '-h']}],
	['auth -- --model opus', {command: '', words: ['auth'], passedOn: ['--model', 'opus']}],
	['constructor', {command: '', words: ['constructor']}],
])('ccmuster %s', ([typed, expected]) => {
	const {command, words, passedOn, flags} = parseArguments(typed.split(' '), table);
	expect({command: command.name, words, passedOn, flags: Object.fromEntries(flags)}).toEqual({words: [], passedOn: [], flags: {}, ...expected});
});

test.for([
	['list --jsno', 'Did you mean --json?'],
	['list --lim 3', 'Did you mean --limit?'],
	['list --constructor', 'Unknown flag --constructor.'],
	['list --limit', '--limit needs a value'],
	['list --limit 0', 'a whole number above 0'],
	['list --json=yes', '--json takes no value'],
	['show x --format html', 'text, markdown, json'],
	['index out of range', 'ccmuster --query \'index out of range\''],
	['list --claude-dir nowhere', 'nowhere is not a folder'],
])('ccmuster %s is refused with a reason', async ([typed, reason]) => {
	expect(await createHome().run(typed.split(' '))).toMatchObject({exitCode: 2, stdout: '', stderr: expect.stringContaining(reason)});
});

test.for([
	['lsit', 'list'],
	['serach x', 'search'],
	['restor', 'restore'],
	['rm x', 'hide'],
	['export x', 'show'],
	['help', '--help'],
	['test'],
	['pig'],
	['webhook lsit'],
	['--query a lsit'],
	['constructor'],
	[''],
])('the query “%s” is taken for the command %s', ([typed, meant]) => {
	expect(commandHint(parseArguments(typed.split(' '), table))?.match(/`ccmuster (.*)`/)[1]).toBe(meant);
});

test('a mistyped command is still a query, with a hint on stderr', async () => {
	const home = createHome().stage('recorded-sessions');
	const [typed, listed] = [await home.run(['export', '--json']), await home.run(['list', 'export', '--json'])];
	expect(typed).toMatchObject({stdout: listed.stdout, exitCode: listed.exitCode, stderr: expect.stringContaining('`ccmuster show`')});
});
