// The real Claude Code in a scratch home, talking to mock-api.js with a made-up key.
//
//   const claude = await startClaude(home);
//   claude.script({when: 'the ledger', replies: ['Key it by event id.']});
//   const id = await claude.print('Design the ledger', {cwd: claude.project('shop')});
//   const terminal = await claude.openTerminal();   // a shell where `claude` and `ccmuster` work
//
// `claude` is on the home's PATH as a wrapper that first joins the mock's network namespace, which has only loopback.
// Where no namespace can be made, the mock listens on this machine's loopback.
import {randomUUID} from 'node:crypto';
import {once} from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import {expect, onTestFinished} from 'vitest';
import {readObject} from '../../source/basics/files.js';
import {day} from '../../source/basics/time.js';
import {checkLiveness, procStart} from '../../source/platform/processes.js';
import {shellWords} from '../../source/platform/shell.js';
import {openTerminal} from './terminal.js';

const claudeVersion = '2.1.358';

export const claudePackage = `@anthropic-ai/claude-code@${claudeVersion}`;

const apiKey = 'made-up-key-for-the-mock-api-000000';
// The last keeps Claude Code from trying to clone its plugin marketplace, which makes and removes folders while a test reads the home.
export const offlineSettings = {CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1', CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1'};
const isolate = ['unshare', '--net', 'sh', '-c', 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', 'sh'];

export async function startClaude(home) {
	const program = await installClaude();
	const {failed} = await execa(isolate[0], [...isolate.slice(1), 'nsenter', '--version'], {reject: false});
	const claude = new Claude(home);
	const [command, ...args] = [...failed ? [] : isolate, process.execPath, path.join(import.meta.dirname, 'mock-api.js'), home.at('scripts.json'), home.at('requests.jsonl')];
	const mock = execa(command, args, {env: home.env, extendEnv: false, reject: false, stderr: 'inherit'});
	onTestFinished(async () => {
		await claude.stop();
		mock.kill();
	});

	const [address] = await once(mock.stdout, 'data');
	const variables = Object.entries({ANTHROPIC_BASE_URL: String(address).trim(), ANTHROPIC_API_KEY: apiKey, ...offlineSettings}).map(entry => entry.join('='));
	const join = failed ? [] : ['nsenter', `--net=/proc/${mock.pid}/ns/net`];
	home.write('bin/claude', `#!/bin/sh\necho $$ >> ${shellWords([home.at('claude-pids')])}\nexec ${shellWords([...join, 'env', ...variables, program])} "$@"\n`, {mode: 0o755});
	return claude;
}

class Claude {
	#scripts = [];

	constructor(home) {
		this.home = home;
		home.write('requests.jsonl', '');
		home.write('claude-pids', '');
		this.script();
		this.#configure(config => ({...config, hasCompletedOnboarding: true, customApiKeyResponses: {approved: [apiKey.slice(-20)], rejected: []}}));
		this.trust(...fs.existsSync(home.at('work')) ? fs.readdirSync(home.at('work')).map(name => home.at('work', name)) : []);
	}

	/** Adds scripted replies: see mock-api.js. */
	script(...scripts) {
		this.#scripts.push(...scripts);
		this.home.write('scripts.json', JSON.stringify(this.#scripts));
	}

	/** The body of each request for a turn so far, with its tools by name. */
	requests() {
		return fs.readFileSync(this.home.at('requests.jsonl'), 'utf8').split('\n').filter(Boolean).map(line => JSON.parse(line));
	}

	/** Makes a directory under `work/` that opens without the trust dialog. Those already there are trusted from the start. */
	project(name) {
		const directory = this.home.at('work', name);
		fs.mkdirSync(directory, {recursive: true});
		this.trust(directory);
		return directory;
	}

	trust(...directories) {
		const trusted = Object.fromEntries(directories.map(directory => [directory, {hasTrustDialogAccepted: true}]));
		this.#configure(config => ({...config, projects: {...config.projects, ...trusted}}));
	}

	/** Runs `claude` with no terminal, and rejects if it fails. */
	run(args, {env, ...options} = {}) {
		return execa(this.home.at('bin/claude'), args, {
			cwd: this.home.path, env: {...this.home.env, ...env}, extendEnv: false, stdin: 'ignore', ...options,
		});
	}

	/** Makes a headless session, and gives its id. */
	async print(prompt, {args = [], ...options} = {}) {
		const id = randomUUID();
		await this.run(['-p', prompt, '--session-id', id, ...args], options);
		return id;
	}

	/** A shell in a private tmux server: see terminal.js. */
	openTerminal(options) {
		return openTerminal(this.home, options);
	}

	/** Opens a session in a terminal of its own and has one exchange in it. */
	async converse(prompt, {cwd, args = []}) {
		const id = randomUUID();
		const reply = `Reply ${id.slice(0, 8)}`;
		const terminal = await this.openTerminal({cwd});
		await terminal.run(shellWords(['claude', '--session-id', id, ...args]));
		const {pid} = await this.waitUntilOpen(id);
		await terminal.waitFor('❯');
		await this.say(terminal, prompt, reply);
		await expect.poll(() => this.transcript(id)).toContain('turn_duration');
		return {
			id, pid, cwd, reply, terminal,
		};
	}

	async say(terminal, prompt, reply) {
		this.script({when: prompt, replies: [reply]});
		await terminal.type(prompt);
		await terminal.waitFor(prompt);
		await terminal.press('Enter');
		await terminal.waitFor(reply);
	}

	async quit(terminal, id) {
		const {pid} = await this.waitUntilOpen(id);
		await terminal.type('/exit');
		await terminal.waitFor('/exit');
		await terminal.press('Enter');
		await this.waitUntilEnded(pid);
	}

	/** Ages the transcript, and keeps another launch open until its clean-up has taken it. */
	async sweep(transcript, ageInDays = 40) {
		const longAgo = new Date(Date.now() - (ageInDays * day));
		fs.utimesSync(transcript, longAgo, longAgo);
		fs.rmSync(this.home.at('.claude/.last-cleanup'), {force: true});
		const other = this.run(['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'], {cwd: this.project('other'), stdin: 'pipe'});
		other.stdin.write(`${JSON.stringify({type: 'user', message: {role: 'user', content: 'Hello'}})}\n`);
		await expect.poll(() => fs.existsSync(transcript), {timeout: 60_000}).toBe(false);
		other.stdin.end();
		await other;
	}

	transcriptPath(id) {
		const projects = path.join(this.home.claudeDir, 'projects');
		return (fs.existsSync(projects) ? fs.readdirSync(projects) : []).map(folder => path.join(projects, folder, `${id}.jsonl`)).find(file => fs.existsSync(file));
	}

	transcript(id) {
		return this.transcriptPath(id) ? fs.readFileSync(this.transcriptPath(id), 'utf8') : '';
	}

	/** The pid files of this home's live processes, each with `pid`, `sessionId` and `cwd`. */
	processes() {
		const folder = path.join(this.home.claudeDir, 'sessions');
		return (fs.existsSync(folder) ? fs.readdirSync(folder) : []).filter(name => /^\d+\.json$/.test(name))
			.map(name => readObject(path.join(folder, name)))
			.filter(file => file?.cwd?.startsWith(this.home.path) && checkLiveness(file) === 'alive');
	}

	async waitUntilOpen(id) {
		await expect.poll(() => this.processes().map(({sessionId}) => sessionId)).toContain(id);
		return this.processes().find(({sessionId}) => sessionId === id);
	}

	async waitUntilEnded(...pids) {
		await expect.poll(() => pids.filter(pid => procStart(pid) !== undefined)).toEqual([]);
	}

	/** Ends what is still open, so that nothing writes to the home while it is removed. */
	async stop() {
		const pids = this.processes().map(({pid}) => pid);
		await execa('tmux', ['kill-server'], {env: this.home.env, extendEnv: false, reject: false});
		await execa('kill', pids.map(String), {reject: false});
		// One that is already leaving has no pid file, but may still be running its hooks.
		await this.waitUntilEnded(...pids, ...fs.readFileSync(this.home.at('claude-pids'), 'utf8').split('\n').filter(Boolean).map(Number));
	}

	#configure(change) {
		this.home.write('.claude.json', JSON.stringify(change(readObject(this.home.at('.claude.json')) ?? {})));
	}
}

/** Installed once, outside the checkout. It is moved into place whole, so two test files may both try. */
async function installClaude() {
	const folder = path.join(os.tmpdir(), `claude-code-${claudeVersion}`);
	const program = path.join(folder, 'node_modules/.bin/claude');
	if (!fs.existsSync(program)) {
		const staging = fs.mkdtempSync(`${folder}-`);
		// Its install script puts the native program in place, and newer npm runs none unasked.
		await execa('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', staging, claudePackage]);
		await execa(process.execPath, ['install.cjs'], {cwd: path.join(staging, 'node_modules/@anthropic-ai/claude-code')});
		try {
			fs.renameSync(staging, folder);
		} catch (error) {
			fs.rmSync(staging, {recursive: true});
			expect(fs.existsSync(program), error.message).toBe(true);
		}
	}

	return program;
}
