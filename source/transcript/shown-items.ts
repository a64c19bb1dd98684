// The items that `show` prints, reachable from any address and in either direction.
import {UserError} from '../basics/errors.js';
import {Conversation, type ConversationOptions} from './conversation.js';
import type {Item} from './item.js';

export type ShownItems = {
	next: (key: number) => Item | undefined;
	previous: (key: number) => Item | undefined;
	/** The item that shows the record at this offset, or else the nearest. */
	at: (start: number) => Item | undefined;
	/** With the output that Claude Code saved beside the transcript. */
	opened: (item: Item) => Item;
	/** Every address is below this. */
	end: number;
};

type ShowOptions = Pick<ConversationOptions, 'summary' | 'abridge'> & {
	thinking: boolean;
	/** Otherwise a label stands for each stretch of rewound turns. */
	rewound: boolean;
	/** The record at this offset is shown even if it is thinking, or was rewound. */
	wanted?: number;
};

export function shownTranscript(path: string, {summary, abridge, thinking, rewound, wanted = -1}: ShowOptions): ShownItems {
	const isFolded = (key: number): boolean => !rewound && key !== conversation.labelOver(wanted);
	const conversation: Conversation = new Conversation(path, {summary, abridge, isFolded, hidesThinking: ({start}) => !thinking && start !== wanted});
	const step = (direction: 'next' | 'previous') => (key: number) => {
		let item = conversation[direction](key);
		while (item?.kind === 'rewound' && !isFolded(item.key)) {
			item = conversation[direction](item.key);
		}

		const {problem} = conversation.pages;
		if (problem !== undefined) {
			throw new UserError(`${path} cannot be read: ${problem}.`, 'Check that it is still there and that you may read it.');
		}

		return item;
	};

	const [next, previous] = [step('next'), step('previous')];
	return {
		next,
		previous,
		at: start => next((conversation.keysFor(start)[0] ?? start) - 0.25) ?? previous(start),
		opened: item => conversation.withSavedOutput(item),
		end: conversation.pages.size,
	};
}

/** What the history remembers of an expired session. A prompt's address is its position. */
export function shownPrompts(prompts: Array<{text: string; timestamp: number}>): ShownItems {
	const items = promptItems(prompts);
	return {
		next: key => items[Math.floor(key) + 1],
		previous: key => items[Math.ceil(key) - 1],
		at: start => items[start],
		opened: item => item,
		end: items.length,
	};
}

function promptItems(prompts: Array<{text: string; timestamp: number}>): Item[] {
	return prompts.map(({text, timestamp}, key) => ({kind: 'prompt', text, timestamp, key, start: key, end: key, isRewound: false, isSidechain: false}));
}
