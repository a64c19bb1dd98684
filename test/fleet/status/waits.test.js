import fs from 'node:fs';
import process from 'node:process';
import {expect, test} from 'vitest';
import {day, minute} from '../../../source/basics/time.js';
import {identifyProcess} from '../../../source/platform/processes.js';
import {describeHome, writePidFile} from '../../helpers/fleet.js';
import {createHome, fixtures} from '../../helpers/home.js';
import {Transcript} from '../../helpers/transcript.js';

const expected = JSON.parse(fs.readFileSync(`${fixtures}/recorded-jobs/expected.json`, 'utf8'));
const question = 'Should totals round half up or half to even?';

function change(home, file, fields) {
	home.write(file, JSON.stringify({...JSON.parse(fs.readFileSync(home.at(file), 'utf8')), ...fields}));
}

/** The four recorded jobs, with this process standing in for theirs, or with their processes gone. */
function recordedJobs({isLive}) {
	const home = createHome().stage('recorded-jobs');
	for (const file of fs.readdirSync(home.at('.claude/sessions')).map(name => `.claude/sessions/${name}`)) {
		change(home, file, identifyProcess(process.pid));
		if (!isLive) {
			fs.rmSync(home.at(file));
		}
	}

	return home;
}

const waiting = async home => Object.fromEntries(Array.from(await home.json(['list', 'is:waiting']), row => [row.name, [row.status, row.waitingFor, row.pending]]));

test('the background jobs that `claude agents` calls blocked are waiting, each with its question or command', async () => {
	const home = recordedJobs({isLive: true});
	const found = await waiting(home);
	expect(Object.keys(found).sort()).toEqual(Object.values(expected).filter(({whileLive}) => whileLive.state === 'blocked').map(({whileLive}) => whileLive.name).sort());
	expect(found).toEqual({
		rounding: ['waiting', 'question', question],
		marker: ['waiting', 'permission', 'Bash: touch made.txt && mkdir -p out'],
		db: ['waiting', 'question', expect.stringContaining('Which database?')],
	});
	expect(await home.json(['list', 'is:idle'])).toMatchObject([{name: 'rows'}]);
});

test('a job that asked a question still waits after its process has ended', async () => {
	expect(await waiting(recordedJobs({isLive: false}))).toEqual({rounding: ['waiting', 'question', question]});
});

test.each([
	['works on the answer', home => change(home, '.claude/sessions/6001.json', {status: 'busy'}), true],
	['is open in a terminal', home => change(home, '.claude/sessions/6001.json', {kind: 'interactive'}), true],
	['was stopped', home => change(home, '.claude/jobs/cd377ec2/state.json', {state: 'stopped'}), false],
	['has had a turn since', home => change(home, '.claude/jobs/cd377ec2/state.json', {updatedAt: '2001-01-01T00:00:00Z'}), false],
])('a blocked job that %s does not wait', async (_, alter, isLive) => {
	const home = recordedJobs({isLive});
	alter(home);
	const {rounding} = await describeHome(home);
	expect(rounding.wait).toBeUndefined();
});

test('a sandbox request is a permission, with its command', async () => {
	const home = createHome();
	const session = new Transcript(home).prompt('Fetch it').name('fetch').reply({type: 'tool_use', id: 'toolu_1', name: 'Bash', input: {command: 'npm ci'}}).save();
	writePidFile(session, {status: 'waiting', waitingFor: 'sandbox request'});
	expect(await waiting(home)).toEqual({fetch: ['waiting', 'permission', 'Bash: npm ci']});
});

test('a wait that is dated in the future still counts, and has no start', async () => {
	const home = recordedJobs({isLive: true});
	const since = Date.now() - minute;
	change(home, '.claude/jobs/cd377ec2/state.json', {updatedAt: new Date(Date.now() + (365 * day)).toISOString()});
	change(home, '.claude/sessions/13688.json', {statusUpdatedAt: Date.now() + (365 * day)});
	change(home, '.claude/sessions/13885.json', {statusUpdatedAt: since});
	const {rounding, marker, db} = await describeHome(home);
	expect([rounding.wait, marker.wait, db.wait]).toEqual([{for: 'question'}, {for: 'permission'}, {for: 'question', since}]);
});
