// Node's stripVTControlCharacters is not used, because it also removes the words between a colour code and a later bell.
// eslint-disable-next-line no-control-regex
const sequence = /\u001B(?:\[[0-?]*[ -/]*[@-~]|][^\u0007\u001B\n]*(?:\u0007|\u001B\\)|[()][\dA-Z])/g;

/** Removes colour codes, cursor moves, titles and links. An escape character that starts none of these stays. */
export function withoutEscapes(text: string): string {
	return text.includes('\u001B') ? text.replaceAll(sequence, '') : text;
}

// Controls, line separators, bidirectional overrides and invisible marks that take no column.
// eslint-disable-next-line no-control-regex
const unprintable = /[\0-\u0008\u000B-\u001F\u007F-\u009F\u00AD\u200B\u200E\u200F\u2028-\u202E\u2060-\u2069\uFEFF]/g;

/** Text without escape sequences or control characters. Newlines and tabs stay. */
export function printable(text: string): string {
	return withoutEscapes(text).replaceAll(unprintable, '').toWellFormed();
}

export function escapeRegExp(text: string): string {
	return text.replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`);
}
