// What Claude Code's Edit tool does to a text.

export type Replacement = {before: string; after: string; isEverywhere: boolean};

/** Nothing, if the text does not hold what is to be replaced. */
export function withReplacement(text: string, {before, after, isEverywhere}: Replacement): string | undefined {
	if (!text.includes(before)) {
		return undefined;
	}

	// Claude Code takes the line break with a text that it deletes.
	const old = after === '' && !before.endsWith('\n') && text.includes(`${before}\n`) ? `${before}\n` : before;
	return isEverywhere && old !== '' ? text.replaceAll(old, () => after) : text.replace(old, () => after);
}
