// How a prompt is shown before it is sent, at the command line and in the picker.
import type {Draft} from '../../fleet/launch/new-session.js';
import {formatPath, plural} from '../text/format.js';
import {indent, wrap, wrapText} from '../text/layout.js';
import {line, span, styles, type Line} from '../text/line.js';

/** What is about to happen, and where. */
export function draftHeading({purpose, prompt, cwd}: Draft, width: number): Line[] {
	const place = line('This starts a new session in ', span(formatPath(cwd), styles.place), `, with a prompt of ${plural(prompt.length, 'character')}.`);
	return [...wrapText(purpose, width, styles.strong), ...wrap(place, width)];
}

/** All of the prompt, unabridged. A quoted line keeps its mark where it wraps, so that it cannot pass for our own words. */
export function promptLines({prompt}: Draft, width: number): Line[] {
	const mark = line(span('> ', styles.faint));
	return prompt.split('\n').flatMap(row => row.startsWith('>') ? indent(wrap(line(row.replace(/^> ?/, '')), width - 2), mark, mark) : wrap(line(row), width));
}
