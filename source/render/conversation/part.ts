// Chooses the part of a conversation that was asked for, and marks what is left out with how to get it.
import {formatCount} from '../../basics/wording.js';
import {itemOffset, opensTurn, type Item} from '../../transcript/item.js';
import type {ShownItems} from '../../transcript/shown-items.js';

/** Offsets in one transcript. At most one of the first four is given, and with none the part begins at the start. */
export type Part = {around?: number; from?: number; until?: number; tail?: number; maxChars?: number};

/** One way to print a conversation. `Output` is whatever it prints: lines, Markdown or rows of JSON. */
export type Format<Output> = {
	head: Output;
	item: (item: Item, previous: Item | undefined, isOpen: boolean) => Output | Promise<Output>;
	/** A note that stands for what is left out, which begins or ends at this offset. */
	mark: (text: string, start: number) => Output;
	/** The size in characters. */
	size: (output: Output) => number;
	/** Shortens an output by leaving out its middle, since the end of a long one tells as much as the start. */
	cut: (output: Output, room: number) => Output;
};

type PrintJob<Output> = {
	shown: ShownItems;
	format: Format<Output>;
	part: Part;
	showsTools: boolean;
	/** The command or the tool call that gives another part. */
	howToGet: (part: Part) => string;
};

/** The items to print. `cut` is set when the anchor itself does not fit: `room` is the space that it gets, and `maxChars` a limit that would hold it. */
type Selection = {first: Item; last?: Item; cut?: {room: number; maxChars: number; isAlone?: boolean}};

type Direction = 'next' | 'previous';

// Characters kept spare: the first item gains a heading, and a mark may hold a longer number than the one it was measured with.
const sizeMargin = 60;

// The share of the room that a cut message gets under `--around`. The rest is for the messages around it.
const shareOfCutItem = 0.6;

// If the marks would leave fewer characters than this for the message, one short mark is used instead.
const minimumRoom = 200;

export async function * printPart<Output>(job: PrintJob<Output>): AsyncGenerator<Output> {
	const {shown, format, part} = job;
	const anchor = findAnchor(shown, part);
	const hasHead = format.size(format.head) <= (part.maxChars ?? Number.POSITIVE_INFINITY) / 4;
	if (hasHead) {
		yield format.head;
	}

	if (!anchor) {
		return;
	}

	const {first, last, cut} = await selectItems(job, anchor, hasHead ? format.size(format.head) : 0);
	if (cut?.isAlone) {
		yield * printAlone(job, anchor, cut);
		return;
	}

	const earlier = shown.previous(first.key);
	if (earlier) {
		yield gapMark(job, 'previous', earlier);
	}

	let previous: Item | undefined;
	let item: Item | undefined = first;
	for (; item && item.key <= (last?.key ?? item.key); item = shown.next(item.key)) {
		const output = await formatItem(job, item, previous, anchor);
		yield * cut && item.key === anchor.key ? [format.cut(output, cut.room), cutMark(job, item, cut.maxChars)] : [output];
		previous = item;
	}

	if (item) {
		yield gapMark(job, 'next', item);
	}
}

// The anchor is the item that the part grows from.
function findAnchor(shown: ShownItems, {around, from = 0, until, tail}: Part): Item | undefined {
	if (around !== undefined) {
		return shown.at(around);
	}

	return until === undefined && tail === undefined ? shown.firstFrom(from) : shown.lastUntil(until ?? shown.end);
}

async function selectItems<Output>(job: PrintJob<Output>, anchor: Item, used: number): Promise<Selection> {
	const {shown, format, part: {around, until, tail, maxChars}} = job;
	if (maxChars === undefined) {
		const isOpenEnded = (around ?? until ?? tail) === undefined;
		return isOpenEnded ? {first: anchor} : grow(job, anchor, Number.POSITIVE_INFINITY);
	}

	const sidesWithItems = (['previous', 'next'] as const).filter(direction => shown[direction](anchor.key));
	const marks = sidesWithItems.map(direction => format.size(gapMark(job, direction, anchor)));
	const overhead = used + sizeMargin + marks.reduce((sum, size) => sum + size, 0);
	const needed = overhead + await measureItem(job, anchor, anchor);
	if (needed <= maxChars) {
		return grow(job, anchor, maxChars - needed);
	}

	const enough = Math.ceil((needed + format.size(format.head)) / 1000) * 1000;
	const room = maxChars - overhead - format.size(cutMark(job, anchor, enough));
	if (room < minimumRoom) {
		return {first: anchor, cut: {room: maxChars - used, maxChars: enough, isAlone: true}};
	}

	const cut = {room: Math.floor(room * (around === undefined ? 1 : shareOfCutItem)), maxChars: enough};
	return {...await grow(job, anchor, room - cut.room), cut};
}

/** For a limit too small for the usual marks: what fits of one item, and one mark for all the rest. */
async function * printAlone<Output>(job: PrintJob<Output>, item: Item, {room, maxChars}: NonNullable<Selection['cut']>): AsyncGenerator<Output> {
	const {shown, format, part, howToGet} = job;
	const output = await formatItem(job, item, undefined, item);
	if (format.size(output) <= room && !shown.previous(item.key) && !shown.next(item.key)) {
		yield output;
		return;
	}

	const start = itemOffset(item);
	const full = format.mark(`The rest is left out: ${howToGet({...partStartingAt(part, start), maxChars})}`, start);
	const mark = format.size(full) <= room * 0.6 ? full : format.mark('The rest needs a higher limit', start);
	const left = Math.max(0, room - format.size(mark));
	yield * [format.size(output) <= left ? output : format.cut(output, left), mark];
}

function partStartingAt({around}: Part, start: number): Part {
	return around === undefined ? {from: start} : {around: start};
}

/** Adds items to either side of the anchor in turn, until the room or the turns that were asked for are used up. */
async function grow<Output>(job: PrintJob<Output>, anchor: Item, room: number): Promise<Selection> {
	const {shown, part: {around, until, tail, maxChars}} = job;
	// With no limit in characters, `around` gives the message's own turn and one on each side.
	const turns = around !== undefined && maxChars === undefined ? 2 : Number.POSITIVE_INFINITY;
	const turnsLeft = {previous: (tail ?? turns) - Number(beginsTurn(anchor)), next: turns};
	const growing = new Set<Direction>(around === undefined ? [(until ?? tail) === undefined ? 'next' : 'previous'] : ['previous', 'next']);
	const edges = {previous: anchor, next: anchor};
	let left = room;
	while (growing.size > 0) {
		for (const direction of growing) {
			const item = turnsLeft[direction] > 0 ? shown[direction](edges[direction].key) : undefined;
			const size = item && maxChars !== undefined ? await measureItem(job, item, anchor) : 0;
			turnsLeft[direction] -= Number(item !== undefined && beginsTurn(item));
			if (!item || size > left || (direction === 'next' && turnsLeft.next === 0)) {
				growing.delete(direction);
			} else {
				left -= size;
				edges[direction] = item;
			}
		}
	}

	return {first: edges.previous, last: edges.next};
}

async function measureItem<Output>(job: PrintJob<Output>, item: Item, anchor: Item): Promise<number> {
	return job.format.size(await formatItem(job, item, job.shown.previous(item.key), anchor));
}

// `/exit` and the like end many sessions, and are no turn that anyone would ask for.
function beginsTurn(item: Item): boolean {
	return opensTurn(item) && (item.kind !== 'command' || item.isCustom);
}

async function formatItem<Output>(job: PrintJob<Output>, item: Item, previous: Item | undefined, anchor: Item): Promise<Output> {
	const {shown, format, part, showsTools, howToGet} = job;
	if (item.kind === 'rewound') {
		return format.mark(`Rewound turns are left out: ${howToGet({around: item.range[0], maxChars: part.maxChars})}`, item.range[0]);
	}

	// A search may have matched in the output of the very call that was asked for.
	const isOpen = showsTools || (part.around !== undefined && item.key === anchor.key);
	return format.item(isOpen ? shown.opened(item) : item, previous, isOpen);
}

function gapMark<Output>({format, part: {maxChars}, howToGet}: PrintJob<Output>, direction: Direction, item: Item): Output {
	const start = itemOffset(item);
	return direction === 'next'
		? format.mark(`Later messages are left out: ${howToGet({from: start, maxChars})}`, start)
		: format.mark(`Earlier messages are left out: ${howToGet({until: start, maxChars})}`, start);
}

function cutMark<Output>({format, part, howToGet}: PrintJob<Output>, item: Item, maxChars: number): Output {
	const start = itemOffset(item);
	const again = howToGet({...partStartingAt(part, start), maxChars});
	return format.mark(`Cut short, as it needs about ${formatCount(maxChars)} characters: ${again}`, start);
}
