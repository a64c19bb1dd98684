import {useMemo} from 'react';
import type {FleetSession} from '../../fleet/types.js';
import {sessionFactLines, runFactLines} from '../../render/conversation/session-facts.js';
import {truncate} from '../../render/text/layout.js';
import {dotted, line, span, styles, type Line} from '../../render/text/line.js';
import type {Summary} from '../../transcript/summary.js';
import {useBriefing} from '../hooks/use-briefing.js';
import {useApp, useStore} from '../hooks/use-store.js';
import type {RunReference} from '../reader/run.js';
import {Lines} from './text.js';

type Props = {
	readonly session: FleetSession;
	readonly run?: RunReference & {summary?: Summary};
	readonly width: number;
	/** Where there is little room, the heading is one line: the title, or how the session ended. */
	readonly only?: 'title' | 'ending';
};

const unlimitedWidth = 1000;

/** The title and the facts above a transcript, and in a preview the briefing. */
export function TranscriptHeading({session, run, width, only}: Props) {
	const {now} = useStore(useApp());
	const briefing = useBriefing(session, width);
	const lines = useMemo(() => [...headingLines({session, run, width, only}, now), ...run ? [] : briefing], [session, run, width, only, now, briefing]);
	return <Lines lines={lines}/>;
}

function headingLines({session, run, width, only}: Props, now: number): Line[] {
	const parent = truncate(line(span(session.title, styles.faint)), Math.floor(width / 2));
	const title = run
		? line(parent, span(' › ', styles.faint), dotted(span(run.agent, styles.strong), run.description))
		: line(span(session.title, styles.strong));
	let lines: Line[] = [title];
	if (only === 'ending' && !run) {
		lines = faint(sessionFactLines(session, unlimitedWidth, now).slice(-1));
	} else if (!only && !run) {
		lines.push(...faint(sessionFactLines(session, width, now)));
	} else if (!only && run?.summary) {
		// A run that has ended stays so, whatever its session is doing.
		const status = run.summary.ending === 'cut-off' ? session.process?.status : undefined;
		lines.push(...faint(runFactLines(run.summary, width, now, status)));
	}

	return lines.map(text => truncate(text, width));
}

/** Dims the facts, so that they are not taken for a part of the conversation. */
function faint(lines: Line[]): Line[] {
	return lines.map(facts => facts.map(({text, style = styles.faint}) => ({text, style})));
}
