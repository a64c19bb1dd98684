// Everything here is checked against what was scripted into the real CLI, in the recording's expected.json.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import {expect, onTestFinished, test} from 'vitest';
import {initialOrder} from '../../../source/fleet/status/order.js';
import {pidDomain, procStart} from '../../../source/platform/processes.js';
import {describeHome, pretendBoot} from '../../helpers/fleet.js';
import {createHome, fixtures} from '../../helpers/home.js';
import {Transcript} from '../../helpers/transcript.js';

const expected = Object.entries(JSON.parse(fs.readFileSync(path.join(fixtures, 'recorded-fleet/expected.json'), 'utf8')))
	.map(([id, facts]) => ({id, ...facts}));
const scenario = name => expected.find(({scenario, teammate}) => scenario === name || teammate?.name === name);
const failures = {'failed-rate-limit': 'rate-limit', 'failed-max-turns': 'max-turns', 'failed-budget': 'budget'};

function stage() {
	const home = createHome().stage('recorded-fleet');
	pretendBoot(home);
	// A schedule expires, so this one is made today.
	rewrite(home, scenario('left-work').id, '"timestamp":"2026-12-25', `"timestamp":"${new Date().toISOString().slice(0, 10)}`);
	// Staging moves the mtimes. Its exit moves with them, or it would seem to have ended with the last boot.
	const {id, cwd} = scenario('away-recap');
	new Transcript(home, {id, cwd: home.staged(cwd)}).typed('/exit', Math.floor(fs.statSync(transcriptOf(home, id)).mtimeMs));
	return home;
}

function transcriptOf(home, id) {
	return home.at('.claude', fs.readdirSync(home.claudeDir, {recursive: true}).find(name => name.endsWith(`${id}.jsonl`)));
}

function rewrite(home, id, from, to) {
	const file = transcriptOf(home, id);
	const {atime, mtime} = fs.statSync(file);
	fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll(from, to));
	fs.utimesSync(file, atime, mtime);
}

/** The pid files were left by SIGKILL, and still hold the status of that moment. */
function adoptPidFiles(home, pid) {
	const folder = home.at('.claude/sessions');
	for (const file of fs.readdirSync(folder).map(name => path.join(folder, name))) {
		const mark = {pid, procStart: procStart(pid), pidDomain: pidDomain(), startedAt: Date.now()};
		fs.writeFileSync(file, JSON.stringify({...JSON.parse(fs.readFileSync(file, 'utf8')), ...mark}));
	}
}

async function rowsById(home, ...words) {
	const rows = await home.json(['list', ...words]);
	return Object.fromEntries(rows.map(row => [row.id, row]));
}

function teamOf({id, team, teammate}) {
	if (teammate) {
		return {name: teammate.team, lead: teammate.lead, member: teammate.name};
	}

	return team ? {name: team.name, lead: id, member: null} : null;
}

function tasksOf({tasks = [], teammate}) {
	const own = teammate ? scenario('team-tmux').tasks.filter(({owner}) => owner === teammate.name) : tasks;
	return own.map(task => ({owner: null, ...task}));
}

test('every state, task, schedule, team and context size', async () => {
	const rows = await rowsById(stage());
	expect(Object.keys(rows)).toHaveLength(19);
	for (const facts of expected) {
		const {id, state, pending, crons = [], backgroundShells = [], reported} = facts;
		expect.soft(rows[id], facts.scenario).toMatchObject({
			ending: failures[state] ? 'failed' : (state.startsWith('finished') || pending?.teammate ? 'answered' : 'cut-off'),
			failure: failures[state] ?? null,
			denied: reported?.deniedTools?.length ?? 0,
			pending: pending ? expect.stringContaining(pending.text) : rows[id].pending,
			recap: facts.recap ?? null,
			contextTokens: facts.lastContextTokens,
			inheritedCost: facts.inheritedCostUSD === undefined ? null : expect.closeTo(facts.inheritedCostUSD, 7),
			tasks: tasksOf(facts),
			schedules: crons,
			backgroundShells,
			team: teamOf(facts),
			tag: facts.tag ?? null,
			archived: facts.archived ?? false,
		});
	}

	expect(expected.filter(({id, state}) => state.startsWith('finished') && rows[id].pending !== null)).toEqual([]);
});

test('while they are live, each has the status that Claude Code gave it', async () => {
	const home = stage();
	adoptPidFiles(home, process.pid);
	const rows = await rowsById(home);
	const live = expected.filter(({whileLive, endedBy}) => whileLive && endedBy === 'SIGKILL');
	expect(live.map(({id}) => [rows[id].state, rows[id].status, rows[id].waitingFor])).toEqual(live.map(({whileLive: {status, waitingFor}}) =>
		['running', status, {'permission prompt': 'permission', 'input needed': 'question'}[waitingFor] ?? null]));
	expect(rows[scenario('team-tmux').id].pending).toBe('Bash: make benchmark (otto)');
	expect([rows[scenario('mira').id].status, rows[scenario('otto').id].status]).toEqual(['idle', 'waiting']);
	const {stdout} = await home.run(['list']);
	expect(stdout).toMatch(/▲ waiting.*Bash: make migrate/);
});

test('the opening list has permissions first, by the longest wait, and a team under its lead', async () => {
	const home = stage();
	adoptPidFiles(home, process.pid);
	fs.rmSync(home.at('.claude/sessions/24424.json'));
	const groups = initialOrder(Object.values(await describeHome(home)));
	expect(groups.slice(0, 5).map(({section}) => section)).toEqual(['needs-you', 'needs-you', 'needs-you', 'earlier', 'earlier']);
	expect(groups.slice(0, 4).map(({session}) => session.id))
		.toEqual(['waiting-permission', 'team-tmux', 'waiting-question', 'left-work'].map(name => scenario(name).id));
	expect(groups[1].teammates.map(({team}) => team.member).sort()).toEqual(['mira', 'otto']);
	expect(groups).toHaveLength(16);
	for (const {id, team} of expected.filter(({team}) => team)) {
		expect(groups.find(({session}) => session.id === id).session.team.members).toEqual(team.members.map(({name}) => name));
	}
});

test('restore offers the lead and no teammate, and says what will happen', async () => {
	const home = stage();
	home.write('.claude/teams/session-0d4ab046/inboxes/otto.json', JSON.stringify([{from: 'mira', text: 'Use the small file', read: false}]));
	const rows = await home.json(['restore', '--dry-run']);
	const killed = expected.filter(({endedBy, teammate}) => endedBy === 'SIGKILL' && !teammate);
	expect(rows.map(({id}) => id).sort()).toEqual(killed.map(({id}) => id).sort());
	for (const {id, crons = [], backgroundShells = [], lastContextTokens, pending} of killed) {
		expect(rows.find(row => row.id === id)).toMatchObject({
			schedules: crons, backgroundShells, contextTokens: lastContextTokens, pending: pending ? expect.stringContaining(pending.text) : null,
		});
	}

	const {stdout} = await home.run(['restore', '--dry-run']);
	expect(stdout).toMatch(/Recap +Importing old invoices.*Tasks +1 of 3 done.*◐ Import invoice batch 2.*Shells +Import worker/s);
	expect(stdout).toContain('Schedule  will start firing again · 17 3 * * * · Check the invoice import');
	expect(stdout).toMatch(/leads mira, otto · teammates do not come back, and resuming deletes 1 unread.*mira to otto: Use the small file/s);
	expect(stdout).not.toContain('Context');
});

test.runIf(process.platform === 'linux')('a teammate that outlives its lead is running', async () => {
	const home = stage();
	// Every process on the machine is looked at, so this team's name must be its own.
	const team = `session-${String(process.pid).padStart(8, '0')}`;
	const {id} = scenario('mira');
	rewrite(home, id, 'session-0d4ab046', team);
	const teammate = execa('sh', ['-c', 'read -r _', 'claude', '--agent-id', `mira@${team}`], {reject: false});
	onTestFinished(() => teammate.kill());
	expect(Object.keys(await rowsById(home, 'is:running'))).toEqual([id]);
});

test('a teammate knows its lead after the team’s folder has gone', async () => {
	const home = stage();
	fs.rmSync(home.at('.claude/teams'), {recursive: true});
	const rows = await rowsById(home);
	expect(rows[scenario('otto').id].team).toEqual(teamOf(scenario('otto')));
});

test('headless runs read as a report, whose total counts no inheritance twice', async () => {
	const {stdout} = await stage().run(['list', 'is:headless']);
	// The run that was terminated reported nothing, and its transcript has what it had spent by then.
	const terminatedCost = 0.021_359_2;
	const total = expected.filter(({kind}) => kind === 'headless')
		.reduce((sum, {reported, inheritedCostUSD = 0}) => sum + (reported?.costUSD ?? terminatedCost) - inheritedCostUSD, 0);
	expect(stdout).toContain(`10 runs · 3 failed · 1 cut off · 1 with calls denied · at least $${total.toFixed(2)} in total\nThe total is incomplete`);
	const marks = {
		'failed-rate-limit': /\$0\.02 .*✗ failed: rate limit/,
		'failed-max-turns': /✗ failed: max turns/,
		'failed-budget': /✗ failed: over budget/,
		'denied-permission': /! 1 denied/,
		'terminated-mid-tool': /\$0\.02\+ .*✗ cut off/,
		fork: /\$0\.02 /,
	};
	for (const [name, mark] of Object.entries(marks)) {
		expect(stdout.split('\n').find(row => row.startsWith(scenario(name).id.slice(0, 8)))).toMatch(mark);
	}
});
