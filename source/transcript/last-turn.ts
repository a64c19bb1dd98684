// What a person returning to a session wants to know of its last turn: what Claude said, whether it asked something, and when.
import {withoutEscapes} from '../basics/escapes.js';
import type {Content, Notice} from '../claude/records/entry.js';
import type {Message} from '../claude/records/message.js';
import {oneLine} from './calls.js';
import type {Summary} from './summary.js';

const maxLength = 300;

// Only the end of a huge reply is looked at.
const sampleLength = 16_000;

const fencedCode = /^ *(`{3,}|~{3,}).*\n[^]*?(?:^ *\1[`~]* *$|(?![^]))/gm;
const inlineCode = /`[^`\n]+`/g;
// A full stop ends a sentence only before a space, which leaves `cart.js` and `?page=2` whole.
const sentenceBreak = /(?<=[.!?][)"”*_]{0,3}) +|(?<=[。！？])|\n/g;
const questionEnd = /[?？؟][)"”*_]{0,3}\s*$/;

/** Call it after `trackTurn`, which decides the `ending`. */
export function trackLastTurn(summary: Summary, content: Content, {timestamp, response}: Message): void {
	const isFinalError = content.kind === 'notice' && content.notice === 'error' && content.retries === undefined;
	if (content.kind === 'reply') {
		Object.assign(summary, describeReply(content.text));
	} else if (asksClaude(content)) {
		summary.lastReply = undefined;
	}

	if (summary.ending !== 'answered') {
		summary.lastQuestion = undefined;
	}

	if (summary.ending === 'cut-off') {
		summary.turnEndedAt = undefined;
	} else if (content.kind === 'reply' || isFinalError) {
		// `lastActiveAt` leaves out times in the future.
		summary.turnEndedAt = summary.lastActiveAt && Math.min(timestamp ?? summary.lastActiveAt, summary.lastActiveAt);
	}

	if (isFinalError) {
		trackRejection(summary, content);
	} else if (response?.model !== undefined || (content.kind === 'notice' && content.notice === 'compacted')) {
		summary.rejection = undefined;
	}
}

function asksClaude(content: Content): boolean {
	return (content.kind === 'prompt' && !content.isMidTurn)
		|| (content.kind === 'command' && content.isCustom)
		|| (content.kind === 'notice' && content.notice === 'message');
}

/** Two errors are alike if only their numbers differ, as in “prompt is too long: 201000 tokens”. A passing error changes nothing. */
function trackRejection(summary: Summary, {text, isRejection}: Notice): void {
	if (isRejection) {
		const withoutNumbers = (error = '') => error.replaceAll(/\d+/g, '');
		const error = oneLine(text);
		const earlierTurns = withoutNumbers(summary.rejection?.error) === withoutNumbers(error) ? summary.rejection?.turns ?? 0 : 0;
		summary.rejection = {error, turns: earlierTurns + 1};
	}
}

function describeReply(reply: string): Pick<Summary, 'lastReply' | 'lastQuestion'> {
	const text = withoutEscapes(reply.slice(-sampleLength)).replaceAll('\r\n', '\n');
	const prose = text.replaceAll(fencedCode, '').trim();
	const question = findQuestion(prose.split(/\n\s*\n/).at(-1)!);
	return {lastReply: plainEnd(prose || text), lastQuestion: question && plainEnd(question)};
}

/** The last sentence that ends in a question mark outside code. */
function findQuestion(paragraph: string): string | undefined {
	// Code is masked by letters of the same length, so that offsets still hold for the paragraph itself.
	const masked = paragraph.replaceAll(inlineCode, code => 'x'.repeat(code.length));
	const ends = [...[...masked.matchAll(sentenceBreak)].map(({index}) => index), masked.length];
	const index = ends.findLastIndex((end, index) => questionEnd.test(masked.slice(ends[index - 1] ?? 0, end)));
	return index === -1 ? undefined : paragraph.slice(ends[index - 1] ?? 0, ends[index]);
}

/** The end of some Markdown, on one line and without its marks. If it is cut, it starts with an ellipsis and a whole word. */
function plainEnd(markdown: string): string | undefined {
	const sample = markdown.slice(-maxLength * 8);
	const plain = sample
		.replaceAll(/^ *(?:#{1,6}|[-*+>]) +/gm, '')
		.replaceAll(/\[([^[\]\n]+)]\([^\s()]+\)/g, '$1')
		.replaceAll(/\*\*|`/g, '')
		.replaceAll(/\s{2,}|[^\S ]/g, ' ')
		.trim();
	const end = plain.length > maxLength ? `…${plain.slice(1 - maxLength).replace(/^[!-~]* /, '')}` : plain;
	return end.toWellFormed() || undefined;
}
