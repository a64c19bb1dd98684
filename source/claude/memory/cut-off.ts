// How much of MEMORY.md reaches the model. The documentation says 25 KB, but what counts is UTF-16 units.
import {numberLines, visibleLines, type NumberedLine} from './markdown.js';

export const lineLimit = 200;
export const characterLimit = 25_000;

/** The share of the budget from which Claude Code tells the model to shorten MEMORY.md. */
export const nearlyFull = 0.8;

type TextSize = {lines: number; characters: number};

/** Where Claude Code stops loading a MEMORY.md. Line numbers are those of the file on disk. */
export type CutOff = {
	lines: number;
	/** 0 when the file holds nothing. */
	lastInjectedLine: number;
	isTruncated: boolean;
	/** Set when the cut falls inside that line: how many of its characters are injected. */
	cutAtColumn?: number;
	/** What counts against the two limits. */
	counted: TextSize;
	injected: TextSize;
	/** The share that is used of whichever limit is nearer. It is over 1 when the file is truncated. */
	usage: number;
	/** Lines of front matter and comments, which are removed from auto memory before it is counted. */
	removedLines: number[];
};

export function findCutOff(text: string, isAutoMemory: boolean): CutOff {
	const onDisk = numberLines(text);
	const visible = isAutoMemory ? visibleLines(text) : onDisk;
	const counted = visible.slice(Math.max(0, visible.findIndex(row => hasText(row))), visible.findLastIndex(row => hasText(row)) + 1);
	const joined = counted.map(row => row.text).join('\n');
	const whole = joined.trim();
	const head = whole.split('\n', lineLimit).join('\n');
	const injected = head.slice(0, endOfInjected(head));
	const injectedLines = injected === '' ? 0 : injected.split('\n').length;
	const isMidLine = injected.length < head.length && head[injected.length] !== '\n';
	const visibleNumbers = new Set(visible.map(row => row.number));
	return {
		lines: onDisk.length,
		lastInjectedLine: counted[injectedLines - 1]?.number ?? 0,
		isTruncated: injected.length < whole.length,
		cutAtColumn: isMidLine ? joined.length - joined.trimStart().length + injected.length : undefined,
		counted: {lines: counted.length, characters: whole.length},
		injected: {lines: injectedLines, characters: injected.length},
		usage: Math.max(counted.length / lineLimit, whole.length / characterLimit),
		removedLines: onDisk.filter(row => hasText(row) && !visibleNumbers.has(row.number)).map(row => row.number),
	};
}

/** Whether a position in MEMORY.md lies beyond the part that the agent is given. */
export function isPastCutOff(cutOff: CutOff, line: number, column = 0): boolean {
	const {isTruncated, lastInjectedLine, cutAtColumn = Number.POSITIVE_INFINITY} = cutOff;
	return isTruncated && (line > lastInjectedLine || (line === lastInjectedLine && column >= cutAtColumn));
}

function endOfInjected(text: string): number {
	if (text.length <= characterLimit) {
		return text.length;
	}

	const lineBreak = text.lastIndexOf('\n', characterLimit);
	const splitsPair = text.codePointAt(characterLimit - 1)! > 0xFF_FF;
	return lineBreak === -1 ? characterLimit - Number(splitsPair) : lineBreak;
}

function hasText(row: NumberedLine): boolean {
	return row.text.trim() !== '';
}
