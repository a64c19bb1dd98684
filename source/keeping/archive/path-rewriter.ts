// Replaces another machine's paths in a transcript's lines. The model is shown those paths, and could not otherwise read an old tool result.
import {escapeRegExp} from '../../basics/escapes.js';
import {isWindowsPath} from '../../claude/paths.js';

export type Substitution = [from: string, to: string];

export type Rewriter = (line: Buffer) => Buffer;

// The API rejects a thinking block whose text no longer fits its signature, and base64 can spell a short path such as `/app` by chance.
const protectedValue = '"(?:thinking|signature|data|base64|encrypted_content)": ?"';

// So `/work/app` is not found in `/work/app2` or `/work/app.old`, but is found at the end of a sentence.
const endOfName = String.raw`(?![\w\x80-\xFF-]|\.\w)`;

const restOfPath = String.raw`(?:(?:/|\\\\)[^\s"'\\/:;,]+){0,200}`;

// One or two names, and no home.
const shortRoot = /^\/(?!home\/|Users\/)[^/]+(?:\/[^/]+)?$/;

const chunkLength = 64 * 1024;

/**
`paths` are replaced wherever they stand whole, the longest first. `fields` are pieces of JSON, such as `"slug":"x"`, and are replaced as they are.
Lines are handled as Latin-1, in which every byte is a character, so all other bytes come out as they went in.
*/
export function createRewriter(paths: Substitution[], fields: Substitution[] = []): Rewriter {
	const byPath = new Map(paths.filter(([from]) => /[\\/][^\\/]/.test(from)).map(([from, to]) => [inJson(from), {from, to}]));
	const byField = new Map(fields);
	const anyOf = (texts: Iterable<string>) => [...texts].sort((a, b) => b.length - a.length).map(text => escapeRegExp(text)).join('|') || '(?!)';
	const pattern = new RegExp(`(${protectedValue})|(${anyOf(byField.keys())})|(${anyOf(byPath.keys())})${endOfName}(${restOfPath})`, 'g');
	return line => {
		const text = line.toString('latin1');
		// The pieces are joined now and then, since a million of them would take far more memory than their text.
		const chunks: Buffer[] = [];
		let [pending, copiedTo] = ['', 0];
		pattern.lastIndex = 0;
		for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
			const [, protectedStart, field, root, rest = ''] = match;
			if (protectedStart !== undefined) {
				pattern.lastIndex = findStringEnd(text, pattern.lastIndex);
			} else if (field !== undefined || isStartOfPath(text, match.index, root!)) {
				pending += text.slice(copiedTo, match.index) + (field === undefined ? movePath(byPath.get(root!)!, rest) : byField.get(field)!);
				copiedTo = pattern.lastIndex;
			}

			if (pending.length > chunkLength) {
				chunks.push(Buffer.from(pending, 'latin1'));
				pending = '';
			}
		}

		return Buffer.concat([...chunks, Buffer.from(pending, 'latin1'), line.subarray(copiedTo)]);
	};
}

/** The offset after the quote that closes a JSON string. A pattern for the whole string would overflow the stack on millions of escapes. */
function findStringEnd(text: string, start: number): number {
	let offset = start;
	while (offset < text.length && text[offset] !== '"') {
		offset += text[offset] === '\\' ? 2 : 1;
	}

	return offset + 1;
}

/**
False for `/home/ana` in `/backup/home/ana` or `${root}/home/ana`. A letter may come before a path only as the end of an escape such as `\n`.
A short root, as in a container, is also left alone where it is more often an import, a pattern or a URL: `@/src/app`, `href="/app/login"`.
*/
function isStartOfPath(text: string, offset: number, root: string): boolean {
	const before = text.slice(Math.max(0, offset - 2), offset);
	const mayBeUrl = root.lastIndexOf('/') === 0 && /(?:\\"|['`(])$/.test(before);
	const mayBeImportOrPattern = /[@*]$/.test(before) && shortRoot.test(root);
	return !mayBeUrl && !mayBeImportOrPattern && (!/[\w.~)\]}\u0080-\u00FF-]$/.test(before) || /^\\[nrt]$/.test(before));
}

/** `rest` is what followed the old root, as it stands in JSON. */
function movePath({from, to}: {from: string; to: string}, rest: string): string {
	return inJson(to) + (isWindowsPath(from) === isWindowsPath(to) ? rest : rest.replaceAll(/\/|\\\\/g, isWindowsPath(to) ? '\\\\' : '/'));
}

function inJson(text: string): string {
	return Buffer.from(JSON.stringify(text).slice(1, -1)).toString('latin1');
}
