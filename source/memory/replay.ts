// One file's history, replayed from what the transcripts saw of it and did to it.
import {second} from '../basics/time.js';
import {splitFrontMatter} from '../claude/memory/front-matter.js';
import type {NoteCall} from '../claude/records/note-calls.js';
import {withReplacement} from '../claude/records/replacement.js';
import {
	diffTexts, fromHunks, normalizeText, type Difference,
} from './difference.js';

/** A call, or a look at the file's whole text. */
export type FileEvent = NoteCall | {kind: 'look'; found: string | undefined; time?: number};

export type ReplayedChange = Difference & {
	/** It is `replaced` when a Write took the place of text that no transcript holds. */
	kind: 'created' | 'edited' | 'replaced';
	/** The file was later found to differ from what the recorded writes left. */
	isChangedByHand: boolean;
};

type Write = Exclude<NoteCall, {kind: 'read'}>;

// A run that starts beside another may read a file just before that one writes it, and be recorded just after.
const overlapMilliseconds = 5 * second;

/** Events are oldest first. `isStamped` is for notes of auto memory, whose front matter Claude Code rewrites as it saves. */
export function replay(events: FileEvent[], isStamped: boolean): Map<FileEvent, ReplayedChange> {
	const steps = new Map<FileEvent, ReplayedChange>();
	const compared = (text: string) => normalizeText(isStamped ? splitFrontMatter(text).body : text);
	let text: string | undefined;
	// While the whole text is unknown, all that can be checked is that the last edit is still there.
	let piece = '';
	let overwritten: {text: string; time: number} | undefined;
	const isOvertaken = ({kind, found = '', time = Number.POSITIVE_INFINITY}: FileEvent) => (kind === 'look' || kind === 'read')
		&& overwritten !== undefined && time - overwritten.time < overlapMilliseconds && compared(found) === compared(overwritten.text);
	for (const event of events) {
		const {found} = event;
		if (found !== undefined && !isOvertaken(event)) {
			const isChanged = text === undefined ? !normalizeText(found).includes(normalizeText(piece)) : compared(text) !== compared(found);
			for (const step of isChanged ? steps.values() : []) {
				step.isChangedByHand = true;
			}

			text = found.replaceAll('\r\n', '\n');
		}

		if (event.kind === 'write' || event.kind === 'edit') {
			const after = applied(text, event);
			steps.set(event, {...changeOf(event, text, after, isStamped), kind: kindOf(event, text), isChangedByHand: false});
			overwritten = text === undefined ? undefined : {text, time: event.time ?? 0};
			text = after;
			piece = event.kind === 'edit' ? event.replacements.at(-1)?.after ?? '' : '';
		}
	}

	return steps;
}

function applied(text: string | undefined, call: Write): string | undefined {
	if (call.kind === 'write') {
		return call.content;
	}

	let result = text;
	for (const replacement of call.replacements) {
		result = result === undefined ? undefined : withReplacement(result, replacement);
	}

	return result;
}

function changeOf(call: Write, before: string | undefined, after: string | undefined, isStamped: boolean): Difference {
	if (call.kind === 'edit' && after === undefined) {
		return fromHunks(call.replacements.flatMap(replacement => diffTexts(replacement.before, replacement.after).hunks));
	}

	const shown = (text = '') => isStamped ? withoutStamps(text) : text;
	return diffTexts(shown(before), shown(after));
}

function kindOf(call: Write, before: string | undefined): ReplayedChange['kind'] {
	if (call.found === '') {
		return 'created';
	}

	return call.kind === 'write' && before === undefined ? 'replaced' : 'edited';
}

function withoutStamps(text: string): string {
	const {body} = splitFrontMatter(text);
	return text.slice(0, text.length - body.length).replaceAll(/^ +(?:node_type|originSessionId|modified):.*\n/gm, '') + body;
}
