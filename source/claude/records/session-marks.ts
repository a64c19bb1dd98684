// Single facts about a session that are read from its transcript without summarising it, and the one record that we write.
import {attempt} from '../../basics/errors.js';
import {asObject, asText} from '../../basics/json.js';
import {skim} from './skim.js';

type FirstMessage = {uuid?: string; cwd?: string; sessionId?: string; entrypoint?: string};

// The repository's status is attached to the first prompt, after the system prompt and the list of skills.
const contextSearchBytes = 1024 * 1024;

/** Nothing, if the file holds only bookkeeping or cannot be read. */
export function readFirstMessage(transcript: string): FirstMessage | undefined {
	return attempt(() => {
		const [first] = skim(transcript, line => line.includes('"uuid"'));
		const {uuid, cwd, sessionId, entrypoint} = first?.value ?? {};
		return first && {uuid: asText(uuid), cwd: asText(cwd), sessionId: asText(sessionId), entrypoint: asText(entrypoint)};
	});
}

/** The names that a session's plans have in `plans/`. */
export function readPlanSlugs(transcript: string): Set<string> {
	const slugs = new Set<string>();
	// Every message repeats the slug, so only a line with a new one is parsed.
	const hasNewSlug = (line: string) => [...line.matchAll(/"slug": ?"([\w-]+)"/g)].some(([, slug]) => !slugs.has(slug!));
	for (const {value} of skim(transcript, hasNewSlug)) {
		slugs.add(asText(value.slug) ?? '');
	}

	slugs.delete('');
	return slugs;
}

/** The short hashes of the latest commits in the repository when the session began. Older releases do not record them. */
export function readStartingCommits(transcript: string): string[] {
	return attempt(() => {
		for (const {value, start} of skim(transcript, line => line.includes('"uuid"'))) {
			const status = asText(asObject(asObject(value.attachment).context).gitStatus);
			if (status !== undefined || start > contextSearchBytes) {
				return status?.split('Recent commits:')[1]?.match(/^[\da-f]{7,40}(?= )/gm) ?? [];
			}
		}

		return [];
	}) ?? [];
}

/** The line that Claude Code's own `/cd` appends when it moves a transcript to another directory's folder. */
export function relocationLine(sessionId: string, relocatedCwd: string): string {
	return `${JSON.stringify({type: 'relocated', sessionId, relocatedCwd})}\n`;
}
