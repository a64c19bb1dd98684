// Writes an archive's sessions into the Claude directory. A transcript comes after its other files, so running the command again finishes what a kill left.
import fs from 'node:fs';
import path from 'node:path';
import {statIfExists} from '../../basics/files.js';
import {placeNewFile, replaceFile} from '../../basics/safe-writes.js';
import {projectsFolder} from '../../claude/layout.js';
import {projectFolderName} from '../../claude/paths.js';
import type {Profile} from '../../config/profile.js';
import {putBack, syncPins} from '../../fleet/pins/pins.js';
import {markHandled, openJournal} from '../../fleet/restore/journal.js';
import {normalizeName, openLabels} from '../../fleet/status/labels.js';
import {findCurrentTranscript, hasSameContent, otherVersionPath, removeLeftoversIn} from '../files.js';
import {transferMemory} from '../memory-transfer.js';
import {findPlace, isRunEntry} from './entry-places.js';
import {addTranscript, compareTranscripts, extendTranscript, writeFreshCopy} from './transcript-merge.js';
import type {SessionUnpack, UnpackPlan} from './unpack-plan.js';

export function applyUnpack({profile, host, sessions, memories}: UnpackPlan, {mergesMemory}: {mergesMemory: boolean}): void {
	for (const session of sessions.filter(({outcome}) => outcome !== 'open')) {
		carryName(profile, session, host);
		if (session.outcome !== 'unchanged') {
			unpackSession(profile, session);
		}

		if (session.existing?.comparison.kind !== 'has-all') {
			// A session that was packed while it was open has no exit record, and must not be offered as one that a reboot cut off here.
			markHandled(openJournal(profile.dataDir), session.id);
		}
	}

	for (const memory of memories.filter(({isMerge}) => mergesMemory || !isMerge)) {
		transferMemory(memory);
	}

	syncPins([profile]);
}

function unpackSession(profile: Profile, unpack: SessionUnpack): void {
	const {id, cwd, files, rewrite, existing} = unpack;
	if (existing) {
		putBack(profile, existing.session);
	}

	const transcript = existing ? findCurrentTranscript(existing.session) : path.join(projectsFolder(profile.claudeDir), projectFolderName(cwd), `${id}.jsonl`);
	// Where only a subagent went on, the tasks and plans here are no older than the archive's.
	const isWanted = (name: string) => existing?.comparison.kind === 'has-all' ? /^(?:runs|folder)\//.test(name) : name !== 'transcript.jsonl';
	const places = [...files].filter(([name]) => isWanted(name)).map(([name, staged]) => ({name, staged, place: findPlace(profile, unpack, transcript, name)}));
	removeLeftoversIn([transcript, ...places.map(({place}) => place)].map(file => path.dirname(file)));
	for (const {name, staged, place} of places.filter(({name}) => !isRunEntry(name))) {
		unpackFile(name, staged, place, unpack);
	}

	// The runs come last, because after a kill they may be the only sign that the session is still behind.
	for (const {staged, place} of places.filter(({name}) => isRunEntry(name))) {
		mergeTranscript(staged, place, unpack);
	}

	if (!existing) {
		// A file of that name may be here even so, with a title and no conversation.
		mergeTranscript(files.get('transcript.jsonl')!, transcript, unpack);
	} else if (existing.comparison.kind === 'behind') {
		extendTranscript(transcript, files.get('transcript.jsonl')!, rewrite, existing.comparison);
	}
}

function mergeTranscript(staged: string, place: string, {rewrite}: SessionUnpack): void {
	const comparison = statIfExists(place) && compareTranscripts(place, staged, rewrite);
	if (comparison?.kind === 'behind') {
		extendTranscript(place, staged, rewrite, comparison);
	} else if (comparison?.kind !== 'has-all') {
		addTranscript(staged, comparison ? otherVersionPath(place, staged) : place, rewrite);
	}
}

function unpackFile(name: string, staged: string, place: string, {existing}: SessionUnpack): void {
	const write = (temporary: string) => writeFreshCopy(staged, temporary);
	if (!statIfExists(place)) {
		placeNewFile(place, write);
		return;
	}

	// Saved output and backups are written once. If one differs here, the user has edited it.
	if (/^(?:folder\/tool-results|file-history)\//.test(name) || hasSameContent(place, staged)) {
		fs.utimesSync(place, new Date(), new Date());
		return;
	}

	// A plan may have been edited by hand, or belong to another session with the same slug, so the version that gives way is kept.
	const isPlan = name.startsWith('plans/');
	if (existing?.comparison.kind !== 'behind') {
		placeNewFile(isPlan ? otherVersionPath(place, staged) : place, write);
		return;
	}

	if (isPlan) {
		placeNewFile(otherVersionPath(place, place), temporary => writeFreshCopy(place, temporary));
	}

	replaceFile(place, write);
}

/** A fork is named after where it came from, since it would otherwise look just like the session that is here. */
function carryName(profile: Profile, {id, packed, existing}: SessionUnpack, host: string): void {
	const {names} = openLabels(profile);
	const isFork = id !== packed.id;
	const name = isFork ? `${packed.title.slice(0, 120)} (from ${host.slice(0, 60)})` : packed.ourName;
	const isNewer = existing?.comparison.kind === 'behind' && !isFork;
	if (name !== undefined && (isNewer || !names.read(id))) {
		names.write(id, {name: normalizeName(name), replaces: packed.recordedName});
	}
}
