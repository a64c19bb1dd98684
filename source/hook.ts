// Run by Claude Code at every start and end of a session, so it loads little, prints nothing and never fails.
import process from 'node:process';
import {text} from 'node:stream/consumers';
import {readHookEvent} from './claude/launch/hook-input.js';
import {recordHookEvent} from './fleet/hooks/events.js';
import {openJournal} from './fleet/restore/journal.js';

// eslint-disable-next-line unicorn/prefer-top-level-await -- It is bundled as CommonJS, which starts sooner.
void record(process.argv[2]);

async function record(dataDir: string | undefined): Promise<void> {
	try {
		const event = readHookEvent(await text(process.stdin), process.env);
		if (event && dataDir) {
			recordHookEvent(openJournal(dataDir), event);
		}
	} catch {}
}
