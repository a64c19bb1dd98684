// Before a launch that would set off a large clean-up, offers to keep the sessions.
import {once} from 'node:events';
import process from 'node:process';
import {cancelledError} from '../../basics/errors.js';
import {findThreats, type Launching} from '../../keeping/clean-up-offer.js';
import type {Invocation} from '../command.js';
import {canAsk, note, warn} from '../output.js';

const cancelKeys = new Set(['\u0003', '\u0004', '\u001B']);

/** At a terminal it asks for one key. Elsewhere, or with `mayAsk` off, it warns and goes on. */
export async function warnBeforeCleanUp({profiles, isDemo}: Invocation, launches: Launching[], {mayAsk = true} = {}): Promise<void> {
	for (const threat of isDemo ? [] : findThreats(profiles, launches)) {
		if (!mayAsk || !canAsk()) {
			warn(`${threat.warning} ${threat.advice}`);
			continue;
		}

		warn(threat.warning);
		note(`[k] ${threat.remedy}   [c] Continue, and let them go   [esc] Cancel`);
		if (await readChoice() === 'k') {
			note(threat.keep());
		}
	}
}

/** Other keys are ignored, Enter too, so that nothing typed ahead decides this. */
async function readChoice(): Promise<'k' | 'c'> {
	process.stdin.setRawMode(true);
	try {
		for (;;) {
			const [chunk] = await once(process.stdin.resume(), 'data') as [Buffer];
			const key = chunk.toString().toLowerCase().replace(/[\r\n]$/, '');
			if (key === 'k' || key === 'c') {
				return key;
			}

			if (cancelKeys.has(key)) {
				throw cancelledError();
			}
		}
	} finally {
		process.stdin.setRawMode(false).pause();
	}
}
