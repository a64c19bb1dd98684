/** Adds to a list that is saved with the index and so must stay short. Past the limit, the oldest item is dropped. */
export function pushBounded<Item>(list: Item[], item: Item, limit: number): void {
	if (list.push(item) > limit) {
		list.shift();
	}
}
