// Node's stripVTControlCharacters also swallows the words between a colour code and a later bell.
// eslint-disable-next-line no-control-regex
const sequence = /\u001B(?:\[[0-?]*[ -/]*[@-~]|][^\u0007\u001B\n]*(?:\u0007|\u001B\\)|[()][\dA-Z])/g;

/** Without colour codes, cursor moves, titles and links. A stray escape stays, for the caller to drop. */
export function withoutEscapes(text: string): string {
	return text.includes('\u001B') ? text.replaceAll(sequence, '') : text;
}
