// How a prompt is shown before it is sent, at the command line and in the picker.
import {formatPath, plural} from '../../basics/wording.js';
import type {Draft} from '../../fleet/launch/new-session.js';
import {indent, wrap, wrapText} from '../text/layout.js';
import {line, span, styles, type Line} from '../text/line.js';

export const secretWarning = 'The prompt holds what looks like a key, a token or a password.';

export async function holdsSecret({prompt}: Draft): Promise<boolean> {
	const {loadRedact} = await import('../../redaction/redact.js');
	const redact = await loadRedact();
	return redact(prompt) !== prompt;
}

/** What is about to happen, and where. */
export function draftHeading({purpose, prompt, cwd}: Draft, hasSecret: boolean, width: number): Line[] {
	const place = line('This starts a new session in ', span(formatPath(cwd), styles.place), `, with a prompt of ${plural(prompt.length, 'character')}.`);
	return [...wrapText(purpose, width, styles.strong), ...wrap(place, width), ...hasSecret ? wrapText(secretWarning, width, styles.warning) : []];
}

/** All of the prompt, unabridged. A quoted line keeps its mark where it wraps, so that it cannot pass for our own words. */
export function promptLines({prompt}: Draft, width: number): Line[] {
	const mark = line(span('> ', styles.faint));
	return prompt.split('\n').flatMap(row => row.startsWith('>') ? indent(wrap(line(row.replace(/^> ?/, '')), width - 2), mark, mark) : wrap(line(row), width));
}
