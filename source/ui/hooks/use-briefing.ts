import {createContext, use, useMemo, useState} from 'react';
import type {FleetSession} from '../../fleet/types.js';
import {fittedBriefing} from '../../render/sessions/briefing.js';
import {spread} from '../../render/text/layout.js';
import {line, span, styles, type Line} from '../../render/text/line.js';
import {useLoad} from './use-load.js';
import {useApp, useStore} from './use-store.js';

/** How many lines a preview can spare for a briefing, and the key that shows all of it. Outside a preview the height is 0. */
export const BriefingContext = createContext({height: 0, wholeKey: ''});

export function useBriefing(session: FleetSession, width: number): Line[] {
	const app = useApp();
	const {now} = useStore(app);
	const {height, wholeKey} = use(BriefingContext);
	const [detailed, setDetailed] = useState<FleetSession>();
	// What a resume would do takes reading files, so the engine is asked.
	const isAsked = height > 0 && session.state !== 'expired';
	useLoad(isAsked && session.id, async signal => {
		const answer = isAsked ? await app.host.ask('withResumeDetails', session, app.host.passedOn).catch(() => undefined) : undefined;
		if (!signal.aborted) {
			// For most sessions the answer adds nothing, which is not worth drawing another frame.
			setDetailed(answer?.resumePlan ?? answer?.hasStaleMemory ? answer : undefined);
		}
	});
	return useMemo(() => {
		const {resumePlan, hasStaleMemory} = detailed?.id === session.id ? detailed : session;
		const {lines, isCut} = height > 0 ? fittedBriefing({...session, resumePlan, hasStaleMemory}, {now, width, height}) : {lines: [], isCut: false};
		const more = line(' ', span(wholeKey, styles.key), span(' more', styles.faint));
		return isCut ? lines.with(-1, spread(lines.at(-1)!, more, width)) : lines;
	}, [session, detailed, now, width, height, wholeKey]);
}
