// Times in the future, which a wrong clock leaves in our records and in Claude Code's transcripts.
import {plural} from '../../basics/wording.js';
import type {Profile} from '../../config/profile.js';
import type {RecordStore} from '../../fleet/record-store.js';
import {openJournal} from '../../fleet/restore/journal.js';
import {lastRunStore} from '../../fleet/services/schedule.js';
import type {FleetSession} from '../../fleet/types.js';
import {isInFuture} from '../../platform/clock.js';
import type {Finding} from '../finding.js';

type DatedFile = {path: string; time: number};

const timeFields = ['at', 'startedAt', 'seenAt', 'endedAt', 'previousBootEndedAt', 'latestGroupEndedAt'];

export function checkClock(profiles: Profile[], sessions: FleetSession[], now: number): Finding[] {
	const stores = profiles.flatMap(profile => [lastRunStore(profile), ...Object.values(openJournal(profile.dataDir))]);
	const records = stores.flatMap(store => readLatestTimes(store));
	const transcripts = sessions.map(({path = '', modifiedAt = 0}) => ({path, time: modifiedAt}));
	return [
		...findingFor(records, now, 'ccmuster record', 'such times are ignored, so a job that repeats runs at its next check'),
		...findingFor(transcripts, now, 'transcript', 'ages and the order of sessions are wrong until each is next used'),
	];
}

function readLatestTimes(store: Pick<RecordStore<Record<string, unknown>>, 'keys' | 'read' | 'pathOf'>): DatedFile[] {
	return store.keys().map(key => {
		const record = store.read(key) ?? {};
		return {path: store.pathOf(key), time: Math.max(...timeFields.map(field => Number(record[field] ?? 0)))};
	});
}

/** One finding for all the files, which names the one that is furthest ahead. */
function findingFor(files: DatedFile[], now: number, noun: string, consequence: string): Finding[] {
	const ahead = files.filter(({time}) => isInFuture(time, now)).sort((a, b) => b.time - a.time);
	return ahead.slice(0, 1).map(({path, time}) => ({
		check: 'time-in-future',
		severity: 'warning',
		path,
		message: `${plural(ahead.length, noun)} ${ahead.length === 1 ? 'is' : 'are'} dated in the future, up to ${new Date(time).toUTCString()}.`,
		fix: `Check this machine’s clock. If it is right now, nothing needs doing: ${consequence}.`,
	}));
}
