// One file's history, replayed from what the transcripts saw of it and did to it.
import {second} from '../basics/time.js';
import {splitFrontMatter} from '../claude/memory/front-matter.js';
import {applyEdit} from '../claude/records/edits.js';
import type {NoteCall} from '../claude/records/note-calls.js';
import {diffTexts, fromHunks, normalizeText, type Difference} from './difference.js';

/** A call, or the file's whole text as it was seen at some moment: in a run's system prompt, or on disk today. */
export type FileEvent = NoteCall | {kind: 'seen'; original: string | undefined; time?: number};

export type ReplayedChange = Difference & {
	/** It is `replaced` when a Write took the place of text that no transcript holds. */
	kind: 'created' | 'edited' | 'replaced';
	/** The file was later found to differ from what the recorded writes left. */
	isChangedByHand: boolean;
};

type WritingCall = Exclude<NoteCall, {kind: 'read'}>;

// Run B may read a file just before run A writes it, and yet be recorded just after. Within this time, the old text is no sign of a person's edit.
const overlapMilliseconds = 5 * second;

/** Events are oldest first. Claude Code rewrites the front matter of auto memory's notes as it saves them, which is no change by hand. */
export function replay(events: FileEvent[], hasRewrittenFrontMatter: boolean): Map<FileEvent, ReplayedChange> {
	const changes = new Map<FileEvent, ReplayedChange>();
	// The changes that are not yet marked as changed by hand.
	const unmarked: ReplayedChange[] = [];
	const comparable = (text: string) => normalizeText(hasRewrittenFrontMatter ? splitFrontMatter(text).body : text);
	let text: string | undefined;
	// While the whole text is unknown, all that can be checked is that the last edit is still there.
	let lastInsertion = '';
	let overwritten: {text: string; time: number} | undefined;

	const isStaleRead = ({kind, time = Number.POSITIVE_INFINITY}: FileEvent, found: string) => {
		const isJustAfterWrite = overwritten !== undefined && time - overwritten.time < overlapMilliseconds;
		return (kind === 'seen' || kind === 'read') && isJustAfterWrite && comparable(found) === comparable(overwritten!.text);
	};

	const isUnexpected = (found: string) => text === undefined
		? !normalizeText(found).includes(normalizeText(lastInsertion))
		: comparable(text) !== comparable(found);

	for (const event of events) {
		const found = event.original === null ? '' : event.original;
		if (found !== undefined && !isStaleRead(event, found)) {
			for (const change of isUnexpected(found) ? unmarked.splice(0) : []) {
				change.isChangedByHand = true;
			}

			text = found.replaceAll('\r\n', '\n');
		}

		if (event.kind === 'write' || event.kind === 'edit') {
			const after = applyEdit(text, event);
			const kind = found === '' ? 'created' : (event.kind === 'write' && text === undefined ? 'replaced' : 'edited');
			const change: ReplayedChange = {...diffCall(event, text, after, hasRewrittenFrontMatter), kind, isChangedByHand: false};
			changes.set(event, change);
			unmarked.push(change);
			overwritten = text === undefined ? undefined : {text, time: event.time ?? 0};
			text = after;
			lastInsertion = event.replacements.at(-1)?.after ?? '';
		}
	}

	return changes;
}

function diffCall(call: WritingCall, before: string | undefined, after: string | undefined, hasRewrittenFrontMatter: boolean): Difference {
	if (after === undefined) {
		return fromHunks(call.replacements.flatMap(replacement => diffTexts(replacement.before, replacement.after).hunks));
	}

	const shown = (text = '') => hasRewrittenFrontMatter ? withoutStamps(text) : text;
	return diffTexts(shown(before), shown(after));
}

function withoutStamps(text: string): string {
	const {body} = splitFrontMatter(text);
	const frontMatter = text.slice(0, text.length - body.length);
	return frontMatter.replaceAll(/^ +(?:node_type|originSessionId|modified):.*\n/gm, '') + body;
}
