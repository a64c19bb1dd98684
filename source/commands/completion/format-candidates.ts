// Formats candidates as each shell wants them. zsh and fish filter and quote for themselves, and bash does neither.
import {span} from '../../render/text/line.js';
import type {CompletionCandidate} from './suggest.js';
import type {Shell} from './scripts.js';
import {readTypedLine} from './typed-line.js';

const descriptionLength = 80;

/** `word` is the end of `line` that bash will replace. */
export function formatCandidates(shell: Shell, candidates: CompletionCandidate[], line: string, word: string): string[] {
	// A name that holds a control character cannot be typed, and must not reach the terminal.
	const typeable = candidates.filter(({value}) => span(value).text === value);
	const shorten = (description = '') => span(description.slice(0, descriptionLength)).text;
	// Where two candidates have one value, the first one's description is kept.
	const distinct = [...new Map(typeable.toReversed().map(({value, description}) => [value, shorten(description)]))];
	if (shell === 'bash') {
		return formatForBash(distinct.map(([value]) => value), line, word);
	}

	const escape = (text: string) => text.replaceAll(/[\\:]/g, String.raw`\$&`);
	return distinct.map(parts => shell === 'fish' ? parts.join('\t') : parts.filter(Boolean).map(part => escape(part)).join(':'));
}

// Bash begins a new word after a colon, an equals sign or an open quote, and keeps what came before. For `--format=m` it wants only `markdown`.
function formatForBash(values: string[], line: string, word: string): string[] {
	const {current} = readTypedLine(line);
	const kept = readTypedLine(line.slice(0, line.length - word.length));
	return values.filter(value => value.startsWith(current)).map(value => quoteForBash(value.slice(kept.current.length), kept.openQuote));
}

function quoteForBash(text: string, openQuote: string | undefined): string {
	if (openQuote === undefined) {
		return text.replaceAll(/[^\w.,/+%\P{ASCII}-]/gu, String.raw`\$&`);
	}

	const quoted = openQuote === '"'
		? text.replaceAll(/["$`\\]/g, String.raw`\$&`).replaceAll('!', String.raw`"\!"`)
		: text.replaceAll('\'', String.raw`'\''`);
	// Readline mistakes a quote at the start of the text for the open one, and one at its end for the closing one, so both are doubled.
	return (quoted.startsWith(openQuote) ? openQuote : '') + quoted + (quoted.endsWith(openQuote) ? openQuote : '');
}
