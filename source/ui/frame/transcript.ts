// The lines above a transcript, in the preview and in the reader.
import {glanceLines, runGlanceLines} from '../../render/conversation/glance.js';
import {truncate} from '../../render/layout.js';
import {dotted, line, span, styles, type Line} from '../../render/text.js';
import type {Transcript} from '../state.js';

/** The title, then the facts. */
export function transcriptHeading({session, run}: Pick<Transcript, 'session' | 'run'>, width: number, now: number): Line[] {
	const options = {isRunning: session.state === 'running'};
	if (!run) {
		return [truncate(line(span(session.title, styles.strong)), width), ...quiet(glanceLines(session, width, now, options))];
	}

	const parent = truncate(line(span(session.title, styles.faint)), Math.floor(width / 2));
	const title = line(parent, span(' › ', styles.faint), dotted(span(run.agent, styles.strong), run.description));
	return [truncate(title, width), ...run.summary ? quiet(runGlanceLines(run.summary, width, now, options)) : []];
}

// So that the facts are not taken for a part of the conversation.
function quiet(lines: Line[]): Line[] {
	return lines.map(facts => facts.map(({text, style = styles.faint}) => ({text, style})));
}
