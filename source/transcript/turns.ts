// What a session's own entries say of its turns: how many there were, and how the last one ended.
import type {Content, Notice} from '../claude/records/entry.js';
import type {Message} from '../claude/records/message.js';
import {afterDelivery, type Queue} from './queue.js';
import type {Ending, Summary} from './summary.js';

export type TurnState = {summary: Summary; queue: Queue};

const endingsAfterNotice: Partial<Record<Notice['notice'], Ending>> = {error: 'failed', interrupted: 'cut-off', message: 'cut-off'};

export function trackTurn(state: TurnState, content: Content, {response}: Message): void {
	const {summary} = state;
	summary.entries++;
	summary.model = response?.model ?? summary.model;
	const ending = endingAfter(content, response?.callsTools ?? false);
	if (ending) {
		summary.ending = ending;
		summary.failure = content.kind === 'notice' ? content.failure : undefined;
	}

	if ((content.kind === 'prompt' || content.kind === 'command') && isUserPrompt(content)) {
		summary.prompts++;
		summary.recap = undefined;
		state.queue = afterDelivery(state.queue, content.text);
	} else if (content.kind === 'notice' && content.notice === 'message') {
		state.queue = afterDelivery(state.queue, content.text);
	} else if (content.kind === 'command' && content.text === '/clear' && summary.entries === 1) {
		summary.isAfterClear = true;
	}
}

/** What the heading counts and the outline numbers. A `!` command, an answer to a question and a machine's message are not prompts. */
export function isUserPrompt(content: Content): boolean {
	return (content.kind === 'prompt' && !content.isAnswer) || content.kind === 'queued' || (content.kind === 'command' && content.isCustom);
}

export function startsTurn(content: Content): boolean {
	return (content.kind === 'prompt' && !content.isMidTurn) || content.kind === 'shell' || (content.kind === 'command' && content.isCustom);
}

/** How the session would have ended had this been its last entry. Local commands change nothing. */
function endingAfter(content: Content, callsTools: boolean): Ending | undefined {
	if (content.kind === 'reply') {
		return content.isAborted || callsTools ? 'cut-off' : 'answered';
	}

	if (content.kind === 'notice') {
		return endingsAfterNotice[content.notice];
	}

	const isLocal = content.kind === 'shell' || content.kind === 'output' || (content.kind === 'command' && !content.isCustom);
	return isLocal ? undefined : 'cut-off';
}
