// Sessions that ended in known ways, and a `claude` that only notes how it was run.
import fs from 'node:fs';
import os from 'node:os';
import process from 'node:process';
import {execa} from 'execa';
import {expect, onTestFinished} from 'vitest';
import {pidDomain, procStart} from '../../source/platform/processes.js';
import {readFleet, inMemorySource} from '../../source/fleet/status/fleet.js';
import {Transcript} from './transcript.js';

// Endings are dated from the boot, so these tests and the programs that they run believe it was an hour ago.
export const bootedAt = Date.now() - 3_600_000;
os.uptime = () => (Date.now() - bootedAt) / 1000;

export function pretendBoot(home) {
	const script = home.write('boot.cjs', `require('node:os').uptime = () => (Date.now() - ${bootedAt}) / 1000;`);
	home.env.NODE_OPTIONS = `--require ${JSON.stringify(script)}`;
}

/** A session whose transcript was last written at `at`. Unless `isKilled`, it left in an orderly way. */
export function endSession(home, name, {at = Date.now() - 1000, isKilled = false, typed, ...options} = {}) {
	pretendBoot(home);
	const session = new Transcript(home, {time: at - 60_000, ...options}).prompt(`Work on ${name}`).reply('Done.').name(name);
	session.typed(typed ?? `Work on ${name}`, typed ? at - 50 : session.time);
	(isKilled ? session : session.leave()).save();
	return touch(session, at);
}

export function touch(session, at) {
	fs.utimesSync(session.path, new Date(at), new Date(at));
	return session;
}

export function configure(home, settings) {
	home.write('.config/ccmuster/config.json', JSON.stringify(settings));
}

/** By default the process is this test's own, which is alive. */
export function writePidFile(session, {pid = process.pid, ...fields} = {}) {
	return session.home.write(`.claude/sessions/${pid}.json`, JSON.stringify({
		pid, sessionId: session.id, cwd: session.cwd, startedAt: Date.now(), procStart: procStart(pid), pidDomain: pidDomain(), kind: 'interactive', entrypoint: 'cli', status: 'idle', ...fields,
	}));
}

/**
Puts the stand-in on the home's PATH, and gives a function that lists its runs.
`then` is shell code, run after the note is made.
*/
export function fakeClaude(home, then = '') {
	home.write('claude-runs.jsonl', '');
	const note = 'console.log(JSON.stringify({args: process.argv.slice(1), cwd: process.cwd(), env: process.env, pid: process.ppid}))';
	home.write('bin/claude', `#!/bin/sh\nnode -e '${note}' -- "$@" >> "$HOME/claude-runs.jsonl"\n${then}\n`, {mode: 0o755});
	return () => fs.readFileSync(home.at('claude-runs.jsonl'), 'utf8').split('\n').filter(Boolean).map(line => JSON.parse(line));
}

/** The home's default tmux server, which is where `restore` opens its windows. It is ended with the test. */
export function homeTmux(home) {
	const tmux = async (...args) => {
		const {stdout} = await execa('tmux', ['-u', ...args], {env: home.env, extendEnv: false, reject: false});
		return stdout;
	};

	onTestFinished(() => tmux('kill-server'));
	return {
		tmux,
		async windows() {
			const names = await tmux('list-windows', '-a', '-F', '#{window_name}');
			return names.split('\n').filter(Boolean);
		},
	};
}

/** `{name: "reason"}` for what `restore` offers, with a `?` after an uncertain reason. */
export async function offered(home, options) {
	const rows = await home.json(['restore', '--dry-run'], options);
	return Object.fromEntries(rows.map(({name, reason, certain}) => [name, certain ? reason : `${reason}?`]));
}

/** Describes them and records what was seen, as a refresh does. */
export function describeFleet(profile, sessions, now) {
	const fleet = readFleet([profile], inMemorySource(sessions), now);
	fleet.record();
	return sessions.map(session => fleet.describe(session));
}

/** The fleet as the picker and `list` see it: through the index's way of reading, whole transcripts. */
export async function describeHome(home, now) {
	const [{loadSession}, {listTranscripts}] = await Promise.all([
		import('../../source/catalog/load-session.js'),
		import('../../source/claude/layout.js'),
	]);
	const profile = await home.profile();
	const ids = new Set([`${home.claudeDir}/projects`, profile.keptDir].flatMap(folder => listTranscripts(folder).files.map(({sessionId}) => sessionId)));
	const sessions = await Promise.all([...ids].map(id => loadSession([profile], id)));
	expect(sessions).not.toContain(undefined);
	return Object.fromEntries(describeFleet(profile, sessions, now).map(session => [session.name ?? session.id, session]));
}
