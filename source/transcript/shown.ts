import {UserError} from '../basics/errors.js';
import {Conversation, type ConversationOptions} from './conversation.js';
import type {Item} from './item.js';

export type Showing = Pick<ConversationOptions, 'summary' | 'abridge'> & {tools: boolean; thinking: boolean; rewound: boolean};

/** A whole transcript in order, for printing. With `tools`, saved output is read in. */
export function * shownItems(path: string, {summary, abridge, tools, thinking, rewound}: Showing): Generator<Item> {
	const conversation = new Conversation(path, {summary, abridge, isFolded: () => !rewound});
	for (const item of conversation) {
		if (item.kind !== 'rewound' && (thinking || item.kind !== 'thinking')) {
			yield tools ? conversation.withSavedOutput(item) : item;
		}
	}

	const {problem} = conversation.pages;
	if (problem !== undefined) {
		throw new UserError(`${path} cannot be read: ${problem}.`, 'Check that it is still there and that you may read it.');
	}
}

/** What the history remembers of an expired session. */
export function promptItems(prompts: Array<{text: string; timestamp: number}>): Item[] {
	return prompts.map(({text, timestamp}, key) => ({kind: 'prompt', text, timestamp, key, start: key, end: key, isRewound: false, isSidechain: false}));
}
