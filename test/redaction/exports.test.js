import fs from 'node:fs';
import path from 'node:path';
import {afterAll, expect, test} from 'vitest';
import {readSession} from '../../source/catalog/load-session.js';
import {exportMarkdown} from '../../source/engine/export.js';
import {Home} from '../helpers/home.js';
import {keyLines, privateKey, secrets} from '../helpers/secrets.js';
import {Transcript} from '../helpers/transcript.js';

const home = new Home();
afterAll(() => home.remove());

const {id} = new Transcript(home, {gitBranch: secrets.stripe})
	.prompt(`Use ${secrets.github} to deploy`)
	.reply({type: 'thinking', thinking: `So ${secrets.slack}`})
	.tool('Bash', {command: `git commit -m "Add ${secrets.aws}"`}, `[main 1234abc] Add ${secrets.aws}`)
	.tool('Bash', {command: 'env'}, '<persisted-output>\nsaved to: /x/out.txt\n</persisted-output>')
	.tool('mcp__db__connect', {password: 'hunter2'}, `Error: ${secrets.linear} was refused`, {isError: true})
	.tool('Write', {file_path: home.at('work/app/key.pem'), content: privateKey}, 'File created successfully')
	.reply(`${'long '.repeat(395)}${secrets.sendgrid} ${'long '.repeat(15_000)}`)
	.save();
const session = readSession([await home.profile()], id);
home.write(session.path.replace(/\.jsonl$/, '/tool-results/out.txt'), `KEY=${secrets.anthropic}`);

const leaksIn = text => [...Object.values(secrets), ...keyLines, 'hunter2'].filter(secret => text.replaceAll('\\', '').includes(secret.slice(0, 16)));
const show = format => ['show', id, '--tools', '--thinking', '--format', format];

test.each([[show('text')], [show('markdown')], [show('json')], [['changes', id]], [['changes', id, '--json']]])('export %# warns, and holds no secret with --redact', async args => {
	const [plain, redacted] = await Promise.all([home.run(args), home.run([...args, '--redact'])]);
	expect(leaksIn(plain.stdout)).not.toEqual([]);
	expect(plain.stderr).toMatch(/Warning: .*--redact/);
	expect(leaksIn(redacted.stdout)).toEqual([]);
	expect(redacted).toMatchObject({exitCode: 0, stdout: expect.stringContaining('[redacted]'), stderr: expect.stringContaining('best effort')});
});

test('a title that was cut inside a secret does not show the start of it', async () => {
	const long = new Transcript(home).prompt(`${'word '.repeat(33)}postgres://app:a-very-long-password-indeed@db/shop`).save();
	expect(await home.run(['show', long.id, '--redact'])).toMatchObject({exitCode: 0, stdout: expect.not.stringContaining('a-very')});
});

test('there is no warning for a secret that is not printed', async () => {
	const quiet = new Transcript(home).prompt('Go').tool('Bash', {command: 'env'}, `A=1\nKEY=${secrets.github}`).save();
	expect(await home.run(['show', quiet.id])).toMatchObject({exitCode: 0, stderr: ''});
});

test.each([['--tools', '--json'], ['--tools', '--redact']])('show %s %s prints a word of 6 MB', async (...flags) => {
	const image = new Transcript(home).prompt('Draw').tool('Bash', {command: 'base64 -w0 logo.png'}, 'aB3d'.repeat(1_500_000)).reply('The end').save();
	expect(await home.run(['show', image.path, ...flags])).toMatchObject({exitCode: 0, stdout: expect.stringContaining('The end')});
});

test('the reader’s export is redacted, its name too, and never replaces a file or follows a link', async () => {
	const directory = path.dirname(home.write('out/use-redacted-to-deploy.md', 'Mine'));
	fs.symlinkSync('target', path.join(directory, 'use-redacted-to-deploy-2.md'));
	const {path: file} = await exportMarkdown(session, {destination: directory, tools: true});
	expect(fs.readdirSync(directory).sort()).toEqual(['use-redacted-to-deploy-2.md', 'use-redacted-to-deploy-3.md', 'use-redacted-to-deploy.md']);
	expect(fs.readFileSync(path.join(directory, 'use-redacted-to-deploy.md'), 'utf8')).toBe('Mine');
	expect(fs.readFileSync(file, 'utf8')).toContain('KEY=[redacted]');
	expect(leaksIn(fs.readFileSync(file, 'utf8'))).toEqual([]);
	await expect(exportMarkdown(session, {destination: home.at('nowhere/a.md')})).rejects.toThrow('there is no such folder');
});
