// The items that `show` prints, reachable from any address and in either direction.
import {UserError} from '../basics/errors.js';
import type {Entry} from '../claude/records/entry.js';
import {Conversation, type ConversationOptions} from './conversation.js';
import type {Item} from './item.js';

export type ShownItems = {
	next: (key: number) => Item | undefined;
	previous: (key: number) => Item | undefined;
	/** The first item from this offset on, and the last item up to it. */
	firstFrom: (offset: number) => Item | undefined;
	lastUntil: (offset: number) => Item | undefined;
	/** The item that shows the record at this offset, or else the nearest. */
	at: (start: number) => Item | undefined;
	/** The item with the whole of its output, where Claude Code saved that beside the transcript. */
	opened: (item: Item) => Item;
	/** Every address is below this. */
	end: number;
};

type ShowOptions = Pick<ConversationOptions, 'summary' | 'abridge'> & {
	thinking: boolean;
	/** Whether rewound turns are shown. If not, a label stands for each range of them. */
	rewound: boolean;
	/** The record at this offset is shown even if it is thinking, or was rewound. */
	wanted?: number;
};

export function shownTranscript(path: string, {summary, abridge, thinking, rewound, wanted = -1}: ShowOptions): ShownItems {
	const isFolded = (key: number): boolean => !rewound && key !== conversation.labelOver(wanted);
	const hidesThinking = ({start}: Entry) => !thinking && start !== wanted;
	const conversation: Conversation = new Conversation(path, {summary, abridge, isFolded, hidesThinking});
	// Rewound turns that are printed need no label, so the step is repeated past it.
	const skipLabel = (found: Item | undefined, direction: 'next' | 'previous') => {
		let item = found;
		while (item?.kind === 'rewound' && !isFolded(item.key)) {
			item = conversation[direction](item.key);
		}

		const {problem} = conversation.pages;
		if (problem !== undefined) {
			throw new UserError(`${path} cannot be read: ${problem}.`, 'Check that it is still there and that you may read it.');
		}

		return item;
	};

	const previous = (key: number) => skipLabel(conversation.previous(key), 'previous');
	return {
		next: key => skipLabel(conversation.next(key), 'next'),
		previous,
		firstFrom: offset => skipLabel(conversation.firstFrom(offset), 'next'),
		lastUntil: offset => previous(offset + 1),
		at: start => skipLabel(conversation.atOrAfter(conversation.keysFor(start)[0] ?? start), 'next') ?? previous(start),
		opened: item => conversation.withSavedOutput(item),
		end: conversation.pages.size,
	};
}

/** What the history remembers of an expired session. A prompt's address is its position. */
export function shownPrompts(prompts: Array<{text: string; timestamp: number}>): ShownItems {
	const items = promptItems(prompts);
	return {
		next: key => items[key + 1],
		previous: key => items[key - 1],
		firstFrom: offset => items[offset],
		lastUntil: offset => items[Math.min(offset, items.length - 1)],
		at: start => items[start],
		opened: item => item,
		end: items.length,
	};
}

function promptItems(prompts: Array<{text: string; timestamp: number}>): Item[] {
	return prompts.map(({text, timestamp}, key) => ({kind: 'prompt', text, timestamp, key, start: key, end: key, isRewound: false, isSidechain: false}));
}
