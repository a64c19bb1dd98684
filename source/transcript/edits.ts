// A file counts as edited once the call that changes it has come back without an error.
import {hashText} from '../basics/hash.js';
import type {Content} from '../claude/records/entry.js';
import type {Message} from '../claude/records/message.js';
import {pushBounded} from './bounded-list.js';
import type {Summary} from './summary.js';

/** A call that changed a file and did not fail. */
export type FileEdit = {
	path: string;
	callId: string;
	/** Where the call is in the transcript. */
	start: number;
	timestamp?: number;
	/** The session that made the call. In a fork it may be the parent. */
	origin?: string;
};

export type EditState = {summary: Summary; pendingEdits: FileEdit[]; editedPaths: number[]};

const editsRemembered = 64;
const namesKept = 6;
const nameLength = 60;

/** Gives the edit that this content confirms, if any. */
export function trackEdit(state: EditState, content: Content, {timestamp, origin, sessionId}: Message, start: number): FileEdit | undefined {
	const {pendingEdits} = state;
	if (content.kind === 'call' && content.edit) {
		pushBounded(pendingEdits, {path: content.edit.path, callId: content.callId, start, timestamp, origin: origin ?? sessionId}, editsRemembered);
	}

	if (content.kind !== 'result') {
		return undefined;
	}

	const index = pendingEdits.findIndex(({callId}) => callId === content.callId);
	const [edit] = index === -1 ? [] : pendingEdits.splice(index, 1);
	if (!edit || content.isError) {
		return undefined;
	}

	countFile(state, edit.path);
	return edit;
}

function countFile({summary, editedPaths}: EditState, path: string): void {
	const hash = hashText(path);
	if (!editedPaths.includes(hash)) {
		summary.filesEdited = editedPaths.push(hash);
		const name = path.split(/[\\/]/).at(-1)!.slice(0, nameLength).toWellFormed();
		summary.editedNames = [name, ...summary.editedNames ?? []].slice(0, namesKept);
	}
}
