import fs from 'node:fs';
import process from 'node:process';
import {expect, test} from 'vitest';
import {writePidFile} from '../helpers/fleet.js';
import {Transcript} from '../helpers/transcript.js';
import {createKeepingHome, filesWith, projectFolder, read, snapshot, writeFullSession} from './helpers.js';

const history = '.claude/history.jsonl';

function paste(home, {id, cwd}, hash) {
	const row = {display: '[Pasted text #1]', pastedContents: {1: {id: 1, type: 'text', contentHash: hash}}, timestamp: Date.now(), project: cwd, sessionId: id};
	home.write(history, `${JSON.stringify(row)}\n`, {flag: 'a'});
}

test('its words are in no file afterwards, and every other byte is as it was', async () => {
	const home = createKeepingHome();
	const other = writeFullSession(home, 'okapi');
	paste(home, other, 'aaaa');
	home.write('.claude/paste-cache/aaaa.txt', 'shared paste');
	home.write(`${projectFolder(home, other.cwd)}/memory/MEMORY.md`, '- A note\n');
	const workers = {[other.id.slice(0, 8)]: {sessionId: other.id}};
	const roster = home.write('.claude/daemon/roster.json', JSON.stringify({workers}, undefined, 2));
	const before = snapshot(home.claudeDir);

	const session = writeFullSession(home, 'quagga');
	const {id} = session;
	paste(home, session, 'aaaa');
	paste(home, session, 'bbbb');
	const folder = projectFolder(home, session.cwd);
	for (const file of ['paste-cache/bbbb.txt', `debug/${id}.txt`, `todos/${id}-agent-${id}.json`, 'plans/plan-of-quagga-agent-a1.md', `teams/session-${id.slice(0, 8)}/inboxes/a.json`]) {
		home.write(`.claude/${file}`, 'quagga');
	}

	home.write(`.claude/jobs/${id.slice(0, 8)}/state.json`, JSON.stringify({sessionId: id, intent: 'quagga', state: 'done'}));
	home.write(roster, JSON.stringify({workers: {[id.slice(0, 8)]: {sessionId: id, dispatch: {seed: {intent: 'quagga'}}}, ...workers}}));
	home.write(`tmp/claude-${process.getuid()}/-work-app/${id}/tasks/b2.output`, 'quagga');
	new Transcript(home, {id, file: `${folder}/agent-old.jsonl`, isSidechain: true}).prompt('quagga').save();
	writePidFile(session, {pid: 4_194_305, name: 'quagga'});
	await home.run(['pin', id]);
	await home.run(['rename', id, 'quagga notes']);
	expect(await home.json(['search', 'quagga'])).toHaveLength(1);

	const whole = snapshot(home.claudeDir);
	expect(await home.run(['delete', id])).toMatchObject({exitCode: 2, stderr: expect.stringMatching(/plan-of-quagga\.md.*3 prompts.*--yes/s)});
	expect(await home.run(['delete', id, '--dry-run'])).toMatchObject({exitCode: 0, stdout: expect.stringContaining(`${id}.jsonl`)});
	expect(snapshot(home.claudeDir)).toEqual(whole);

	expect(await home.json(['delete', 'quagga notes', '--yes'])).toMatchObject([{id, outcome: 'deleted'}]);
	expect([filesWith(home, 'quagga'), filesWith(home, id)]).toEqual([[], []]);
	expect(snapshot(home.claudeDir)).toEqual(before);
	expect(await home.json(['list'])).toMatchObject([{id: other.id}]);
});

test('a fork and the plan that it shares are named, and stay', async () => {
	const home = createKeepingHome();
	const parent = writeFullSession(home, 'quagga');
	const fork = new Transcript(home, {slug: 'plan-of-quagga'});
	fork.records = parent.records.map(record => ({...record, sessionId: fork.id, forkedFrom: {sessionId: parent.id}}));
	fork.prompt('Another way').save();
	const {stderr} = await home.run(['delete', parent.id, '--yes']);
	expect(stderr).toMatch(new RegExp(`Stays: ~/.claude/plans/plan-of-quagga.md.*Stays: a fork.*${fork.id.slice(0, 8)}`, 's'));
	expect([parent.path, fork.path, home.at('.claude/plans/plan-of-quagga.md')].map(file => fs.existsSync(file))).toEqual([false, true, true]);
});

test('if one session is open or unknown, none is deleted', async () => {
	const home = createKeepingHome();
	const [closed, open] = ['okapi', 'quagga'].map(word => writeFullSession(home, word));
	writePidFile(open);
	const before = snapshot(home.claudeDir);
	expect(await home.run(['delete', closed.id, open.id, '--yes'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('is open')});
	expect(await home.run(['delete', closed.id, 'nonesuch', '--yes'])).toMatchObject({exitCode: 1});
	expect(snapshot(home.claudeDir)).toEqual(before);
});

test('an expired session goes from the history, once Claude Code’s lock is free, and other rows stay even on a torn line', async () => {
	const home = createKeepingHome();
	const [session, other] = [new Transcript(home), new Transcript(home)];
	session.typed('quagga');
	other.typed(`About ${session.id}`);
	const [, mention] = read(home.at(history)).split('\n');
	home.write(history, `{"sessionId":"${session.id}","display":"torn quagga${mention}\n`, {flag: 'a'});
	const index = home.write('.claude/projects/-work/sessions-index.json', JSON.stringify({entries: [{sessionId: session.id, firstPrompt: 'quagga'}, {sessionId: other.id}]}));
	const lock = home.at(`${history}.lock`);
	fs.mkdirSync(lock);
	// The lock must not go stale, however slow the machine is.
	fs.utimesSync(lock, new Date(), new Date(Date.now() + 600_000));
	const {dataDir} = await home.profile();
	const deleting = home.run(['delete', session.id, '--yes']);
	await expect.poll(() => fs.existsSync(`${dataDir}/deleting/${session.id}.json`)).toBe(true);
	other.typed('Meanwhile');
	expect(read(home.at(history))).toContain('quagga');
	fs.rmdirSync(lock);
	expect(await deleting).toMatchObject({exitCode: 0});
	expect(read(home.at(history)).trim().split('\n').map(row => JSON.parse(row).display)).toEqual([`About ${session.id}`, `About ${session.id}`, 'Meanwhile']);
	expect([filesWith(home, 'quagga'), JSON.parse(read(index)).entries]).toEqual([[], [{sessionId: other.id}]]);
});

test('a copy that names no origin is named too, and keeps their plan, even in another project', async () => {
	const home = createKeepingHome();
	const original = writeFullSession(home, 'quagga');
	const copy = new Transcript(home, {cwd: home.at('work/shop'), slug: 'plan-of-quagga'});
	copy.records = original.records.map(record => ({...record, sessionId: copy.id}));
	copy.prompt('Another way').save();
	new Transcript(home, {time: Date.parse(original.records[0].timestamp) - 1000}).prompt('Begun at the same moment').save();
	expect(await home.json(['delete', copy.id, '--yes'])).toMatchObject([{related: [original.id]}]);
	expect(read(home.at('.claude/plans/plan-of-quagga.md'))).toBe('# plan quagga');
});

test('what a link leads to is named, and stays', async () => {
	const home = createKeepingHome();
	const session = writeFullSession(home, 'quagga');
	fs.renameSync(session.path, home.at('elsewhere.jsonl'));
	fs.symlinkSync(home.at('elsewhere.jsonl'), session.path);
	expect(await home.run(['delete', session.id, '--yes'])).toMatchObject({stderr: expect.stringContaining('Stays: ~/elsewhere.jsonl')});
	expect(filesWith(home, 'quagga')).toEqual(['elsewhere.jsonl']);
});

test.each(['memory', 'kept', 'json', 'txt'])('a transcript that the user saved as %s.jsonl takes nothing else with it', async id => {
	const home = createKeepingHome();
	const other = writeFullSession(home, 'okapi');
	home.write(`${projectFolder(home, other.cwd)}/memory/MEMORY.md`, 'okapi');
	home.write(`.claude/debug/${other.id}.txt`, 'okapi');
	await home.run(['pin', other.id]);
	const {dataDir} = await home.profile();
	const before = [snapshot(home.claudeDir), snapshot(`${dataDir}/kept`), snapshot(`${dataDir}/pins`)];
	new Transcript(home, {id}).prompt('quagga').save();
	expect(await home.json(['delete', id, '--yes'])).toMatchObject([{id}]);
	expect([snapshot(home.claudeDir), snapshot(`${dataDir}/kept`), snapshot(`${dataDir}/pins`)]).toEqual(before);
});

test('a name that is gone does not take another session that it also fits', async () => {
	const home = createKeepingHome();
	const others = [new Transcript(home).prompt('Deploy').save(), new Transcript(home, {id: 'db7e0000-0000-4000-8000-000000000000'}).prompt('Weeks of work').save()];
	const {dataDir} = await home.profile();
	// This is what a `delete deploy` leaves if it is killed just after the transcript went.
	const unfinished = home.write(`${dataDir}/deleting/gone.json`, JSON.stringify({version: 1, reference: 'deploy'}));
	expect(await home.json(['delete', 'deploy', '--yes'])).toMatchObject([{id: 'gone'}]);
	expect(await home.run(['delete', 'db', '--yes'])).toMatchObject({exitCode: 1, stderr: expect.stringContaining('give more of its id: db7e0000')});
	expect([unfinished, ...others.map(({path}) => path)].map(file => fs.existsSync(file))).toEqual([false, true, true]);
});

test('an open session that the index lacks is refused, and one that is open in a container is named', async () => {
	const home = createKeepingHome();
	await home.run(['index']);
	const session = writeFullSession(home, 'quagga');
	writePidFile(session);
	expect(await home.run(['delete', session.id, '--yes', '--no-refresh'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('“Work on quagga” is open')});
	writePidFile(session, {pidDomain: 'linux:another-machine:1'});
	expect(await home.run(['delete', session.id, '--dry-run'])).toMatchObject({stdout: expect.stringMatching(/may still be open in a container.*\n.*quagga/)});
});

test('a hand-off is named, and a plan that a subfolder’s session uses stays', async () => {
	const home = createKeepingHome();
	const [session, unrelated] = ['quagga', 'okapi'].map(word => writeFullSession(home, word));
	home.write(`${session.cwd}/.git/HEAD`, 'ref: refs/heads/main\n');
	new Transcript(home, {cwd: `${session.cwd}/docs`, slug: 'plan-of-quagga'}).prompt('Follow the plan').save();
	const [{stdout: ours}, {stdout: theirs}] = [await home.run(['handoff', session.id, '--print']), await home.run(['handoff', unrelated.id, '--print'])];
	const [handoff] = [ours, theirs].map(prompt => new Transcript(home).prompt(prompt).save());
	expect(await home.json(['delete', session.id, '--yes'])).toMatchObject([{related: [handoff.id]}]);
	expect(read(home.at('.claude/plans/plan-of-quagga.md'))).toBe('# plan quagga');
});

test('a delete that was killed early has no hold on the name, and one that was killed late is finished by the id in its plan', async () => {
	const home = createKeepingHome();
	const [renamed, namesake] = ['keeper', 'scratch'].map(name => new Transcript(home).prompt('Work').name(name).leave().save());
	const {dataDir} = await home.profile();
	const leaveUnfinished = (id, reference) => home.write(`${dataDir}/deleting/${id}.json`, JSON.stringify({version: 1, reference}));
	leaveUnfinished(renamed.id, 'scratch');
	expect(await home.json(['delete', 'scratch', '--yes'])).toMatchObject([{id: namesake.id}]);
	expect(fs.existsSync(renamed.path)).toBe(true);

	const record = leaveUnfinished(namesake.id, 'scratch');
	expect(await home.json(['delete', namesake.id.slice(0, 8), '--yes'])).toMatchObject([{id: namesake.id}]);
	expect(fs.existsSync(record)).toBe(false);
});
