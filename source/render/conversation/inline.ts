import type {MarkedToken, Token} from 'marked';
import {span, styles, type Line, type Style} from '../text/line.js';
import type {RenderOptions} from './render-options.js';

type StyledText = {text: string; style?: Style};

const emphasis = {strong: {bold: true}, em: {italic: true}, del: {strike: true}};

/** A paragraph's rows. Its own line breaks are kept, as Claude Code keeps them. */
export function inlineRows(tokens: Token[], options: RenderOptions, style?: Style): Line[] {
	const rows: Line[] = [[]];
	for (const styled of styleTokens(tokens, options, style)) {
		for (const [index, text] of styled.text.split('\n').entries()) {
			if (index > 0) {
				rows.push([]);
			}

			rows.at(-1)!.push(span(text, styled.style));
		}
	}

	return rows;
}

function styleTokens(tokens: Token[], options: RenderOptions, style: Style | undefined): StyledText[] {
	return (tokens as MarkedToken[]).flatMap((token): StyledText[] => {
		if (token.type === 'strong' || token.type === 'em' || token.type === 'del') {
			return isCode(token.raw) ? [{text: token.raw, style}] : styleTokens(token.tokens, options, {...style, ...emphasis[token.type]});
		}

		if (token.type === 'codespan') {
			return [options.hasColour ? {text: token.text, style: {...style, ...styles.place}} : {text: token.raw, style}];
		}

		if (token.type === 'link') {
			const address = token.href.endsWith(token.text) ? [] : [{text: ` (${token.href})`, style: styles.faint}];
			return [...styleTokens(token.tokens, options, {...style, underline: true}), ...address];
		}

		if (token.type === 'text' && token.tokens) {
			return styleTokens(token.tokens, options, style);
		}

		return [{text: token.type === 'br' ? '\n' : (token.type === 'escape' ? token.text : token.raw), style}];
	});
}

// `__init__`, two globs in a sentence and two `~/` paths all parse as emphasis.
function isCode(raw: string): boolean {
	return /^(?:__\w+__$|\*[./]|~[^~])/.test(raw);
}
