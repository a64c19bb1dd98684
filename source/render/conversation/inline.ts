import type {MarkedToken, Token} from 'marked';
import {span, styles, type Line, type Style} from '../text/line.js';
import type {RenderOptions} from './render-options.js';

type Piece = {text: string; style?: Style};

const emphasis = {strong: {bold: true}, em: {italic: true}, del: {strike: true}};

/** A paragraph's rows. Its own line breaks are kept, as Claude Code keeps them. */
export function inlineRows(tokens: Token[], look: RenderOptions, style?: Style): Line[] {
	const rows: Line[] = [[]];
	for (const piece of piecesOf(tokens, look, style)) {
		for (const [index, text] of piece.text.split('\n').entries()) {
			if (index > 0) {
				rows.push([]);
			}

			rows.at(-1)!.push(span(text, piece.style));
		}
	}

	return rows;
}

function piecesOf(tokens: Token[], look: RenderOptions, style: Style | undefined): Piece[] {
	return (tokens as MarkedToken[]).flatMap((token): Piece[] => {
		if (token.type === 'strong' || token.type === 'em' || token.type === 'del') {
			return isCode(token.raw) ? [{text: token.raw, style}] : piecesOf(token.tokens, look, {...style, ...emphasis[token.type]});
		}

		if (token.type === 'codespan') {
			return [look.hasColour ? {text: token.text, style: {...style, ...styles.accent}} : {text: token.raw, style}];
		}

		if (token.type === 'link') {
			const address = token.href.endsWith(token.text) ? [] : [{text: ` (${token.href})`, style: styles.faint}];
			return [...piecesOf(token.tokens, look, {...style, underline: true}), ...address];
		}

		if (token.type === 'text' && token.tokens) {
			return piecesOf(token.tokens, look, style);
		}

		return [{text: token.type === 'br' ? '\n' : (token.type === 'escape' ? token.text : token.raw), style}];
	});
}

// `__init__`, two globs in a sentence and two `~/` paths all parse as emphasis.
function isCode(raw: string): boolean {
	return /^(?:__\w+__$|\*[./]|~[^~])/.test(raw);
}
