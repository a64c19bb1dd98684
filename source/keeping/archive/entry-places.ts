// Where each of a session's archive entries belongs in the Claude directory.
import path from 'node:path';
import {sessionFolder} from '../../claude/layout.js';
import {parsePlanSlug, plansFolder, sessionStateFolders} from '../../claude/session-places.js';
import type {Profile} from '../../config/profile.js';

/** `id` is the session's id here, which for a fork differs from the packed one. */
type SessionIds = {id: string; packed: {id: string}};

/** Whether an entry is the transcript of a subagent's run. */
export function isRunEntry(name: string): boolean {
	return /^(?:runs|folder\/subagents)\/.*\.jsonl$/.test(name);
}

/** The manifest's check has made sure that the name is of a known kind, and leads out of no folder. */
export function findPlace({claudeDir}: Profile, {id, packed}: SessionIds, transcript: string, name: string): string {
	const [kind, ...rest] = name.split('/');
	if (kind === 'plans') {
		const slug = parsePlanSlug(rest[0]!);
		return path.join(plansFolder(claudeDir), (id === packed.id ? slug : forkSlug(slug, id)) + rest[0]!.slice(slug.length));
	}

	const folders: Record<string, string> = {...sessionStateFolders(claudeDir, id), folder: sessionFolder(transcript), runs: path.dirname(transcript)};
	// An old release's run lies beside the transcripts and names one session. A fork's copy goes into the fork's own folder instead.
	return path.join(kind === 'runs' && id !== packed.id ? path.join(sessionFolder(transcript), 'subagents') : folders[kind!]!, ...rest);
}

/** A fork gets plans of its own, because the two sides would otherwise edit one file. */
export function forkSlug(slug: string, id: string): string {
	return `${slug}-${id.slice(0, 8)}`;
}
