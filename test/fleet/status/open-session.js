// Sessions that are open in a Claude Code process, for which the test's own process stands in.
import process from 'node:process';
import {hour} from '../../../source/basics/time.js';
import {readFirstRun} from '../../../source/fleet/status/seen.js';
import {identifyProcess} from '../../../source/platform/processes.js';
import {createHome} from '../../helpers/home.js';
import {Transcript} from '../../helpers/transcript.js';

let pidFileCount = 0;

/** A home in which ccmuster first ran before any of the test's turns. */
export async function usedHome() {
	const home = createHome();
	readFirstRun(await home.profile(), Date.now() - (3 * hour)).record();
	return home;
}

/** `end` finishes its first turn. The session that is returned has `setStatus`, which writes its pid file again. */
export function openSession(home, name, end, {pid = process.pid, ...fields} = {}) {
	const session = new Transcript(home, {time: Date.now() - hour + (++pidFileCount * 5000)}).prompt(`Work on ${name}`).name(name);
	end(session).save();
	const file = `.claude/sessions/${pidFileCount}.json`;
	const base = {...identifyProcess(pid), sessionId: session.id, cwd: session.cwd, startedAt: Date.now() - (2 * hour), status: 'idle', ...fields};
	session.setStatus = change => home.write(file, JSON.stringify({...base, ...change}));
	session.setStatus();
	return session;
}
