// The few messages that tell what a conversation was for and where it stopped. They are found from its two ends, so a long one costs no more.
import {presentedText} from '../claude/records/tools.js';
import {saysSomething} from '../claude/records/user-text.js';
import {opensTurn, type Item} from './item.js';
import type {ShownItems} from './shown-items.js';
import type {Summary} from './summary.js';

/** `start` is the byte offset of its record. */
export type KeyMessage = {text: string; start: number; timestamp?: number};

export type KeyMessages = {
	/** The first prompt that says what is wanted, with any greeting or bare command passed over. */
	goal?: KeyMessage;
	/** Claude Code's last account of the work: a recap, or the summary that a compaction left. */
	recap?: KeyMessage & {isCompaction: boolean};
	lastPrompt?: KeyMessage;
	/** Claude's last words, which may be a plan or a question that it put to the user. */
	lastReply?: KeyMessage;
	/** Claude's last words before the last prompt. */
	earlierReply?: KeyMessage;
	/** The last few calls after its last reply, which show what it was in the middle of. */
	lastCalls: Array<Extract<Item, {kind: 'call'}>>;
	wasInterrupted: boolean;
};

export type Turn = {prompt?: KeyMessage; items: Item[]};

const itemLimit = 1500;
const callLimit = 4;

export function findKeyMessages(shown: ShownItems, {compactedAt}: Pick<Summary, 'compactedAt'>): KeyMessages {
	const found: KeyMessages = {goal: findGoal(shown), lastCalls: [], wasInterrupted: false};
	for (const item of walk(shown, shown.lastUntil(shown.end), 'previous')) {
		const isLast = !found.lastPrompt && !found.lastReply;
		found.wasInterrupted ||= isLast && item.kind === 'notice' && item.notice === 'interrupted';
		found.recap ??= asRecap(item);
		found.earlierReply ??= found.lastPrompt && asReply(item);
		found.lastPrompt ??= asPrompt(item);
		found.lastReply ??= asReply(item);
		if (isLast && !found.lastReply && item.kind === 'call' && found.lastCalls.length < callLimit) {
			found.lastCalls.unshift(item);
		}

		if (found.recap && found.earlierReply) {
			break;
		}
	}

	if (!found.recap && compactedAt !== undefined) {
		found.recap = findFirst(walk(shown, shown.firstFrom(compactedAt), 'next'), item => asRecap(item));
	}

	return found;
}

/** The turn that holds the record at this offset: its prompt, and all that follows until the next. In a subagent's run, every item is a sidechain's. */
export function findTurn(shown: ShownItems, start: number, isRun: boolean): Turn {
	const isStart = (item: Item) => opensTurn(isRun ? {...item, isSidechain: false} : item);
	let first = shown.at(start);
	while (first && !isStart(first) && shown.previous(first.key)) {
		first = shown.previous(first.key);
	}

	const prompt = first && isStart(first) && 'start' in first && 'text' in first ? first : undefined;
	const items: Item[] = [];
	for (let item = prompt ? shown.next(prompt.key) : first; item && !isStart(item); item = shown.next(item.key)) {
		items.push(item);
	}

	return {prompt, items: items.filter(item => isRun || !item.isSidechain)};
}

export function asReply(item: Item): KeyMessage | undefined {
	if (item.kind !== 'reply' && item.kind !== 'call') {
		return undefined;
	}

	// A checklist is presented too, but the brief lists open tasks by themselves.
	const text = item.kind === 'reply' ? item.text : (item.tool === 'TodoWrite' ? undefined : presentedText(item));
	return text?.trim() ? {text, start: item.start, timestamp: item.timestamp} : undefined;
}

function findGoal(shown: ShownItems): KeyMessage | undefined {
	let first: KeyMessage | undefined;
	const goal = findFirst(walk(shown, shown.firstFrom(0), 'next'), item => {
		const prompt = asPrompt(item);
		first ??= prompt;
		// A command of the user's own, such as `/review`, says what is wanted by its name.
		return prompt && (item.kind === 'command' || saysSomething(prompt.text, true)) ? prompt : undefined;
	});
	return goal ?? first;
}

/** What was asked of Claude. `/exit` and `!ls` ask nothing of it. */
function asPrompt(item: Item): KeyMessage | undefined {
	const isRequest = item.kind === 'prompt' || (item.kind === 'command' && item.isCustom) || (item.kind === 'notice' && item.notice === 'message');
	return isRequest ? {text: item.text, start: item.start, timestamp: item.timestamp} : undefined;
}

function asRecap(item: Item): KeyMessages['recap'] {
	return item.kind === 'notice' && (item.isRecap === true || item.notice === 'summary')
		? {text: item.text, start: item.start, timestamp: item.timestamp, isCompaction: item.notice === 'summary'}
		: undefined;
}

/** The main conversation's items from `first` on. Old releases wrote subagents' runs into the same file. */
function * walk(shown: ShownItems, first: Item | undefined, direction: 'next' | 'previous'): Generator<Item> {
	for (let [item, count] = [first, 0]; item && count < itemLimit; item = shown[direction](item.key)) {
		if (!item.isSidechain) {
			count++;
			yield item;
		}
	}
}

function findFirst<Found>(items: Iterable<Item>, pick: (item: Item) => Found | undefined): Found | undefined {
	for (const item of items) {
		const found = pick(item);
		if (found) {
			return found;
		}
	}

	return undefined;
}
