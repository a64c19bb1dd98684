/** Adds to a list that is saved with the index, and so must stay short: the oldest item gives way. */
export function pushBounded<Item>(list: Item[], item: Item, limit: number): void {
	if (list.push(item) > limit) {
		list.shift();
	}
}
