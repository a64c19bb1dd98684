import fs from 'node:fs';
import {expect, test, vi} from 'vitest';
import {endSession, writePidFile} from '../helpers/fleet.js';
import {createHome} from '../helpers/home.js';
import {openPicker} from '../helpers/picker.js';
import {Transcript} from '../helpers/transcript.js';

async function read(home, query) {
	const picker = await openPicker(home, {query});
	await picker.press('ctrl+o');
	await picker.waitFor('esc back');
	return picker;
}

/** Each reading of the clock is a minute on, so that any scan pauses as it does in a huge file. */
async function slowly(act) {
	let now = performance.now();
	const clock = vi.spyOn(performance, 'now').mockImplementation(() => {
		now += 60_000;
		return now;
	});
	try {
		await act();
	} finally {
		clock.mockRestore();
	}
}

function longRun() {
	const home = createHome();
	const session = new Transcript(home).prompt('Begin');
	for (let step = 0; step < 300; step++) {
		session.reply(`Step ${step}.`);
		if (step === 150) {
			session.prompt('Now the pelican');
		}
	}

	session.leave().save();
	return home;
}

test('the status line names what is highlighted, without typos, filters or exclusions', async () => {
	const picker = await read(createHome().stage('recorded-sessions'), 'idempotancy ledger project:shop -walrus');
	expect(picker.screen()).toContain(' /idempotency ledger · ');
});

test('the query is still what is sought after / is cancelled, or left empty', async () => {
	const picker = await read(createHome().stage('recorded-sessions'), 'ledger idempotancy');
	const marked = picker.rawScreen();
	await picker.press('/', ...'order');
	await picker.waitFor('/order');
	await picker.press('esc', 'n');
	await expect.poll(picker.rawScreen).toBe(marked);
	await picker.press('/');
	await picker.waitFor('esc cancel');
	await picker.press('enter');
	await expect.poll(picker.rawScreen).toBe(marked);
});

test.each([[['/', ...'pelican'], '\r'], [[], '[']])('q stops a long search begun with %j and %j, and stays in the reader', async (keys, last) => {
	const picker = await read(longRun());
	await slowly(async () => {
		await picker.press(...keys);
		// They are typed together, so that the search cannot end first. Esc does the same as q, but only after a pause.
		await picker.type(`${last}qT`);
		expect(await picker.waitFor('thinking shown')).not.toMatch(/searching…|No match/);
	});
	expect(picker.screen()).toContain('Step 299.');
	await picker.press(...keys, last);
	await picker.waitFor(/[▌❯] Now the pelican/);
});

test('a session deleted while it is read is not resumed', async () => {
	const home = createHome();
	const session = new Transcript(home).prompt('Start').reply('Started.').leave().save();
	const picker = await read(home);
	fs.rmSync(session.path);
	await picker.refresh();
	await picker.press('enter');
	await picker.waitFor('This session is gone');
	expect(picker.outcome).toBeUndefined();
});

test('a kill that is first seen on acting on a session is remembered', async () => {
	const home = createHome();
	const session = endSession(home, 'at-work', {typed: '/exit'});
	const picker = await openPicker(home);
	// Another start time means that the pid has been reused.
	const pidFile = writePidFile(session, {procStart: '1'});
	await picker.press('right', 'y');
	fs.rmSync(pidFile);
	expect(await home.json(['list', 'is:interrupted'])).toMatchObject([{id: session.id}]);
});
