import type {MarkedToken, Token, Tokens} from 'marked';
import {indent} from '../text/layout.js';
import {printable, span, styles, type Line} from '../text/line.js';
import {codeRows} from './code.js';
import {inlineRows} from './inline.js';
import {library} from './libraries.js';
import {flow, flowText, narrower, type RenderOptions} from './render-options.js';
import {tableLines} from './table.js';

const loadMarked = async () => import('marked');

// The lexer takes quadratic time over unclosed emphasis, and recurses for each level of quotation.
const markdownLimit = 32_000;
const deepNesting = /^(?: {0,3}(?:>|[-*+] |\d+[.)] )){16}/m;

export function markdownLines(text: string, options: RenderOptions): Line[] {
	const marked = text.length <= markdownLimit && !deepNesting.test(text) ? library(loadMarked) : undefined;
	const lines = marked ? blockLines(marked.Lexer.lex(printable(text)), options) : [];
	return lines.length > 0 ? lines : flowText(text, options);
}

/** Most prompts are plain words or pasted logs, which rendering would only mangle. */
export function looksLikeMarkdown(text: string): boolean {
	return /^(?:#{1,6} |```|\|.*\|$|[-*] )|`[^`\n]+`|\*\*\w/m.test(text.slice(0, markdownLimit));
}

function blockLines(tokens: Token[], options: RenderOptions, isTight = false): Line[] {
	const blocks = (tokens as MarkedToken[]).filter(({type}) => type !== 'space' && type !== 'checkbox').map(token => tokenLines(token, options));
	return blocks.flatMap((block, index) => index === 0 || isTight ? block : [[], ...block]);
}

function tokenLines(token: MarkedToken, options: RenderOptions): Line[] {
	if (token.type === 'paragraph' || token.type === 'text') {
		return inlineRows(token.tokens?.filter(({type}) => type !== 'checkbox') ?? [token], options).flatMap(row => flow(row, options));
	}

	if (token.type === 'heading') {
		return inlineRows(token.tokens, options, styles.strong).flatMap(row => flow(row, options));
	}

	if (token.type === 'code') {
		const rows = codeRows(token.text, token.lang?.split(/\s/)[0] ?? '', options);
		return indent(rows.flatMap(row => flow(row, narrower(options, 4))), [span('    ')]);
	}

	if (token.type === 'blockquote') {
		const bar = [span('│ ', styles.faint)];
		return indent(blockLines(token.tokens, narrower(options, 2)), bar, bar);
	}

	if (token.type === 'hr') {
		return [[span('─'.repeat(Math.min(options.width, 24)), styles.faint)]];
	}

	if (token.type === 'list') {
		return listLines(token, options);
	}

	return token.type === 'table' ? tableLines(token, options) : flowText(token.raw, options);
}

function listLines({items, ordered, start, loose}: Tokens.List, options: RenderOptions): Line[] {
	const digits = String(Number(start) + items.length - 1).length;
	return items.flatMap(({tokens, task, checked}, index) => {
		const bullet = ordered ? `${String(Number(start) + index).padStart(digits)}. ` : '• ';
		const mark = task ? `${ordered ? bullet : ''}[${checked ? 'x' : ' '}] ` : bullet;
		const body = blockLines(tokens, narrower(options, mark.length), !loose);
		return [...loose && index > 0 ? [[]] : [], ...indent(body.length > 0 ? body : [[]], [span(mark)])];
	});
}
