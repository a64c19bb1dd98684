// Prompts typed while Claude was busy. Most come again as a message; the rest are known only from here.
import {hashText} from '../basics/hash.js';
import type {QueueOperation} from '../claude/records/record.js';

/** `text` is a hash. It is absent for what nobody typed, which takes its turn in the queue all the same. */
export type Queue = Array<{text?: number; start: number; isInQueue: boolean}>;

// What is dequeued comes again as a user record, and `popAll` takes it back to the editor.
// What is removed was absorbed into the running turn, and some releases write nothing more of it.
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

/** Where the prompts start that no message has repeated. */
export function undeliveredIn(queue: Queue): number[] {
	return queue.filter(({text}) => text !== undefined).map(({start}) => start);
}
