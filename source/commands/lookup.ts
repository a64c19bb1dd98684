// The child process of find-session.ts.
import {once} from 'node:events';
import process from 'node:process';
import {sessionById} from '../catalog/lookup.js';
import {indexedSummary} from '../catalog/peek.js';
import type {Session} from '../catalog/session.js';
import {isFullId} from '../claude/layout.js';
import {Searcher} from '../engine/searcher.js';
import {withCatalog} from './catalog.js';
import type {LookupAnswer, LookupRequest} from './find-session.js';
import {asUserError} from './report.js';

export async function run(): Promise<void> {
	const [request] = await once(process, 'message') as [LookupRequest];
	process.once('disconnect', () => process.exit());
	let answer: LookupAnswer;
	try {
		answer = {sessions: await lookUp(request)};
	} catch (error) {
		const {message, hint, exitCode} = asUserError(error);
		answer = {failure: {message, hint, exitCode}};
	}

	process.send!(answer, () => process.exit());
}

async function lookUp({profiles, flags, reference}: LookupRequest): Promise<Session[]> {
	return isFullId(reference)
		? [await sessionById(profiles, reference, indexedSummary)].filter(session => session !== undefined)
		: withCatalog({profiles, flags}, catalog => new Searcher(catalog).called(reference));
}
