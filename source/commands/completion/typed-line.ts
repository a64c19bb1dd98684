// Reads a command line that is still being typed, so its last quote may be open. Nothing in it is expanded.

export type TypedLine = {
	/** The finished words after the program's name. */
	before: string[];
	current: string;
	openQuote?: string;
};

// A gap, a single-quoted part, a double-quoted part, an escaped character, or any other.
const linePart = /(?<gap>\s+)|'(?<single>[^']*)(?<endsSingle>')?|"(?<double>(?:\\.?|[^"\\])*)(?<endsDouble>")?|\\(?<escaped>.?)|./gs;

export function readTypedLine(line: string): TypedLine {
	const words: string[] = [];
	let current = '';
	let openQuote: string | undefined;
	for (const match of line.trimStart().matchAll(linePart)) {
		const {gap, single, endsSingle, double, endsDouble, escaped} = match.groups!;
		if (gap) {
			words.push(current);
		}

		const quoted = single ?? double?.replaceAll(/\\([$`"\\]|$)/g, '$1');
		const isClosed = (endsSingle ?? endsDouble) !== undefined;
		current = gap ? '' : current + (quoted ?? escaped ?? match[0]);
		openQuote = quoted === undefined || isClosed ? undefined : match[0][0];
	}

	return {before: words.slice(1), current, openQuote};
}
