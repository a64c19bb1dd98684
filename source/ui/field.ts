// One line of editable text, with the keys of readline.
import {graphemes, takeColumns, textWidth} from '../render/text/layout.js';
import {printable} from '../render/text/line.js';
import {longestQuery} from '../search/query.js';

/** `cursor` is a UTF-16 offset. */
export type Field = {text: string; cursor: number};

export function createField(text: string): Field {
	return insert({text: '', cursor: 0}, text);
}

/** Pasted line breaks become spaces, and what does not fit is dropped. */
export function insert({text, cursor}: Field, typed: string): Field {
	const added = printable(typed.replaceAll(/[\r\n\t]+/g, ' ')).slice(0, longestQuery - text.length).toWellFormed();
	return {text: text.slice(0, cursor) + added + text.slice(cursor), cursor: cursor + added.length};
}

const positions = {
	start: () => 0,
	end: ({text}: Field) => text.length,
	left: ({text, cursor}: Field) => cursor - (graphemes(text.slice(0, cursor)).at(-1)?.length ?? 0),
	right: ({text, cursor}: Field) => cursor + (graphemes(text.slice(cursor))[0]?.length ?? 0),
	wordLeft: ({text, cursor}: Field) => text.slice(0, cursor).search(/\S*\s*$/),
	wordRight: ({text, cursor}: Field) => cursor + /^\s*\S*/.exec(text.slice(cursor))![0].length,
};

const moveTo = (position: keyof typeof positions) => (field: Field): Field => ({...field, cursor: positions[position](field)});

const deleteTo = (position: keyof typeof positions) => (field: Field): Field => {
	const [from, to] = [field.cursor, positions[position](field)].sort((a, b) => a - b);
	return {text: field.text.slice(0, from) + field.text.slice(to), cursor: from!};
};

export const edits = {
	cursorLeft: moveTo('left'),
	cursorRight: moveTo('right'),
	wordLeft: moveTo('wordLeft'),
	wordRight: moveTo('wordRight'),
	cursorStart: moveTo('start'),
	cursorEnd: moveTo('end'),
	deleteLeft: deleteTo('left'),
	deleteRight: deleteTo('right'),
	deleteWord: deleteTo('wordLeft'),
	deleteToStart: deleteTo('start'),
	deleteToEnd: deleteTo('end'),
};

/** The part of a long text that keeps the cursor in view, and the cursor's column in it. */
export function visiblePart({text, cursor}: Field, width: number): {text: string; column: number} {
	const before = graphemes(text.slice(0, cursor));
	let column = textWidth(text.slice(0, cursor));
	let start = 0;
	while (column >= width && before.length > 0) {
		const dropped = before.shift()!;
		column -= textWidth(dropped);
		start += dropped.length;
	}

	return {text: takeColumns(text.slice(start), width), column};
}
