// Follows the queue of prompts typed while Claude was busy. Most are recorded again when they are sent, and the rest only here.
import {hashText} from '../basics/hash.js';
import type {QueueOperation} from '../claude/records/record.js';

/** `text` is the prompt's hash. It is absent for an item that nobody typed, such as a task's notification, which still takes a place in the queue. */
export type Queue = Array<{text?: number; start: number; isInQueue: boolean}>;

// A dequeued prompt comes again as a user record, and `popAll` takes prompts back to the editor, so both are forgotten.
// A removed prompt was absorbed into the running turn. Some releases write nothing more of it, so it is kept.
export function afterOperation(queue: Queue, {operation, prompt, hasContent}: QueueOperation, start: number): Queue {
	const text = prompt === undefined ? undefined : hashText(prompt);
	if (operation === 'enqueue') {
		return [...queue, {text, start, isInQueue: true}];
	}

	if (operation === 'popAll') {
		return queue.filter(item => !item.isInQueue || item.text === undefined);
	}

	const taken = queue.find(item => item.isInQueue && (!hasContent || item.text === text));
	if (operation === 'remove' && taken?.text !== undefined) {
		return queue.map(item => item === taken ? {...item, isInQueue: false} : item);
	}

	return operation === 'remove' || operation === 'dequeue' ? queue.filter(item => item !== taken) : queue;
}

export function afterDelivery(queue: Queue, prompt: string): Queue {
	const text = queue.length > 0 ? hashText(prompt) : undefined;
	const index = queue.findIndex(item => item.text === text);
	return index === -1 ? queue : queue.toSpliced(index, 1);
}

/** The offsets of the queued prompts that no message has repeated. */
export function undeliveredIn(queue: Queue): number[] {
	return queue.filter(({text}) => text !== undefined).map(({start}) => start);
}
