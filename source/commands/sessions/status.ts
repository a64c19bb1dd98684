// `status` runs every few seconds in a status bar, so it loads as little as it can.
import {exitCodes} from '../../basics/errors.js';
import type {Profile} from '../../config/profile.js';
import type {FleetCounts} from '../../fleet/status/counts.js';
import {readSavedCounts, saveCounts} from '../../fleet/status/saved-counts.js';
import {fleetSummary} from '../../render/sessions/fleet-summary.js';
import type {Invocation} from '../command.js';
import {printJson, printLines} from '../output.js';

export async function run({profiles, flags}: Invocation): Promise<number> {
	const parts = await Promise.all(profiles.map(async profile => readSavedCounts(profile) ?? count(profile)));
	const sum = (field: keyof FleetCounts) => parts.reduce((total, part) => total + part[field], 0);
	const counts = {needsYou: sum('needsYou'), running: sum('running'), interrupted: sum('interrupted')};
	const summary = fleetSummary(counts);
	await (flags.has('json') ? printJson([counts]) : printLines(summary.length > 0 ? [summary] : []));
	return exitCodes.done;
}

async function count(profile: Profile): Promise<FleetCounts> {
	const {countFromFiles} = await import('../../fleet/status/counts-from-files.js');
	const counted = await countFromFiles(profile);
	saveCounts(profile, counted);
	return counted.counts;
}
