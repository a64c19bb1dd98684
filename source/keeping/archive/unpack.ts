// Writes an archive's sessions into the Claude directory. A transcript comes after its other files, so running the command again finishes what a kill left.
import fs from 'node:fs';
import path from 'node:path';
import {statIfExists} from '../../basics/files.js';
import {placeNewFile, replaceFile} from '../../basics/safe-writes.js';
import {projectsFolder, sessionFolder} from '../../claude/layout.js';
import {projectFolderName} from '../../claude/paths.js';
import {parsePlanSlug, plansFolder, sessionStateFolders} from '../../claude/session-places.js';
import type {Profile} from '../../config/profile.js';
import {putBack, syncPins} from '../../fleet/pins/pins.js';
import {markHandled, openJournal} from '../../fleet/restore/journal.js';
import {normalizeName, openLabels} from '../../fleet/status/labels.js';
import {findCurrentTranscript, hasSameContent, otherVersionPath, removeLeftoversIn} from '../files.js';
import {transferMemory} from '../memory-transfer.js';
import {addTranscript, compareTranscripts, extendTranscript, writeFreshCopy} from './transcript-merge.js';
import {forkSlug, type SessionUnpack, type UnpackPlan} from './unpack-plan.js';

export function applyUnpack({profile, host, sessions, memories}: UnpackPlan, {mergesMemory}: {mergesMemory: boolean}): void {
	for (const session of sessions.filter(({outcome}) => outcome !== 'open')) {
		carryName(profile, session, host);
		if (session.outcome !== 'unchanged') {
			unpackSession(profile, session);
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
	if (existing?.comparison.kind === 'behind') {
		putBack(profile, existing.session);
	}

	const transcript = existing ? findCurrentTranscript(existing.session) : path.join(projectsFolder(profile.claudeDir), projectFolderName(cwd), `${id}.jsonl`);
	const places = [...files].filter(([name]) => name !== 'transcript.jsonl').map(([name, staged]) => ({name, staged, place: findPlace(profile, unpack, transcript, name)}));
	removeLeftoversIn([transcript, ...places.map(({place}) => place)].map(file => path.dirname(file)));
	for (const {name, staged, place} of places) {
		if (/^(?:runs|folder\/subagents)\/.*\.jsonl$/.test(name)) {
			mergeTranscript(staged, place, unpack);
		} else {
			unpackFile(name, staged, place, unpack);
		}
	}

	if (!existing) {
		// A file of that name may be here even so, with a title and no conversation.
		mergeTranscript(files.get('transcript.jsonl')!, transcript, unpack);
	} else if (existing.comparison.kind === 'behind') {
		extendTranscript(transcript, files.get('transcript.jsonl')!, rewrite, existing.comparison);
	}
}

/** The manifest's check has made sure that the name is of a known kind, and leads out of no folder. */
function findPlace({claudeDir}: Profile, {id, packed}: SessionUnpack, transcript: string, name: string): string {
	const [kind, ...rest] = name.split('/');
	if (kind === 'plans') {
		const slug = parsePlanSlug(rest[0]!);
		return path.join(plansFolder(claudeDir), (id === packed.id ? slug : forkSlug(slug, id)) + rest[0]!.slice(slug.length));
	}

	const folders: Record<string, string> = {...sessionStateFolders(claudeDir, id), folder: sessionFolder(transcript), runs: path.dirname(transcript)};
	// An old release's run lies beside the transcripts and names one session. A fork's copy goes into the fork's own folder instead.
	return path.join(kind === 'runs' && id !== packed.id ? path.join(sessionFolder(transcript), 'subagents') : folders[kind!]!, ...rest);
}

function mergeTranscript(staged: string, place: string, {rewrite}: SessionUnpack): void {
	const comparison = statIfExists(place) && compareTranscripts(place, staged, rewrite);
	if (comparison?.kind === 'behind') {
		extendTranscript(place, staged, rewrite, comparison);
	} else if (comparison?.kind !== 'has-all') {
		addTranscript(staged, comparison ? otherVersionPath(place, staged) : place, rewrite);
	}
}

function unpackFile(name: string, staged: string, place: string, {outcome}: SessionUnpack): void {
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
	if (outcome !== 'updated') {
		placeNewFile(isPlan ? otherVersionPath(place, staged) : place, write);
		return;
	}

	if (isPlan) {
		placeNewFile(otherVersionPath(place, place), temporary => writeFreshCopy(place, temporary));
	}

	replaceFile(place, write);
}

/** A fork is named after where it came from, since it would otherwise look just like the session that is here. */
function carryName(profile: Profile, {id, packed, outcome}: SessionUnpack, host: string): void {
	const {names} = openLabels(profile);
	const isFork = id !== packed.id;
	const name = isFork ? `${packed.title.slice(0, 120)} (from ${host.slice(0, 60)})` : packed.ourName;
	if (name !== undefined && (!names.read(id) || (outcome === 'updated' && !isFork))) {
		names.write(id, {name: normalizeName(name), replaces: packed.recordedName});
	}
}
