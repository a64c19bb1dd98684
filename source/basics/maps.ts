/** A Map or a WeakMap. */
type KeyedCollection<Key, Value> = {has(key: Key): boolean; get(key: Key): Value | undefined; set(key: Key, value: Value): unknown};

/** Returns the value under `key`, first storing the result of `make` if there is none. */
export function getOrAdd<Key, Value>(map: KeyedCollection<Key, Value>, key: Key, make: () => Value): Value {
	if (!map.has(key)) {
		map.set(key, make());
	}

	return map.get(key)!;
}
