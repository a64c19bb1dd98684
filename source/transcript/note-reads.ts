// A memory note counts as read once the Read call has come back without an error.
import type {Content} from '../claude/records/entry.js';
import type {Message} from '../claude/records/message.js';
import type {FileEdit} from './edits.js';
import {pushBounded} from './bounded-list.js';

const readsRemembered = 32;

/** Gives the read that this content confirms, if any. Any Markdown file may be a note, as memory can be kept in any folder. */
export function trackRead(state: {pendingReads?: FileEdit[]}, content: Content, message: Message, start: number): FileEdit | undefined {
	const path = content.kind === 'call' && content.tool === 'Read' ? content.input.file_path : undefined;
	if (content.kind === 'call' && path?.endsWith('.md')) {
		state.pendingReads ??= [];
		const {timestamp, origin = message.sessionId} = message;
		pushBounded(state.pendingReads, {path, callId: content.callId, start, timestamp, origin}, readsRemembered);
	}

	if (content.kind !== 'result') {
		return undefined;
	}

	const index = state.pendingReads?.findIndex(({callId}) => callId === content.callId) ?? -1;
	const read = index === -1 ? undefined : state.pendingReads?.splice(index, 1)[0];
	return content.isError ? undefined : read;
}
