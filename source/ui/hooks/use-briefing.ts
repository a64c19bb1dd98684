import {createContext, use, useMemo, useState} from 'react';
import type {FleetSession} from '../../fleet/types.js';
import {fittedBriefing} from '../../render/sessions/briefing.js';
import {spread} from '../../render/text/layout.js';
import {line, span, styles, type Line} from '../../render/text/line.js';
import {useLoad} from './use-load.js';
import {useApp, useStore} from './use-store.js';

/** How many lines a preview can spare for a briefing, and the key that shows all of it. Elsewhere there are none. */
export const BriefingContext = createContext({height: 0, wholeKey: ''});

export function useBriefing(session: FleetSession, width: number): Line[] {
	const app = useApp();
	const {now} = useStore(app);
	const {height, wholeKey} = use(BriefingContext);
	const [briefed, setBriefed] = useState<FleetSession>();
	// What a resume would do takes reading files, so the engine is asked.
	const isAsked = height > 0 && session.state !== 'expired';
	useLoad(isAsked && session.id, async signal => {
		const answer = isAsked ? await app.host.ask('withResumeDetails', session, app.host.passedOn).catch(() => undefined) : undefined;
		if (!signal.aborted) {
			// Most have nothing to add, and are not worth another frame.
			setBriefed(answer?.resumePlan ?? answer?.hasStaleMemory ? answer : undefined);
		}
	});
	return useMemo(() => {
		const {resumePlan, hasStaleMemory} = briefed?.id === session.id ? briefed : session;
		const {lines, isCut} = height > 0 ? fittedBriefing({...session, resumePlan, hasStaleMemory}, {now, width, height}) : {lines: [], isCut: false};
		const more = line(' ', span(wholeKey, styles.key), span(' more', styles.faint));
		return isCut ? lines.with(-1, spread(lines.at(-1)!, more, width)) : lines;
	}, [session, briefed, now, width, height, wholeKey]);
}
