import {useEffect, useLayoutEffect} from 'react';
import {truncate} from '../../render/text/layout.js';
import {dotted, line, span, styles, type Span} from '../../render/text/line.js';
import {move, type Scrolling} from '../actions/scrolling.js';
import type {Screen} from '../app.js';
import {useStore} from '../hooks/use-store.js';
import {announceChanges} from '../store.js';
import type {Size} from '../terminal/terminal.js';
import {Measured} from './measured.js';
import {Lines, Rule, Styled} from './text.js';

type Props = {readonly screen: Screen};

/** A transcript or a page, in the room that is left. Laying one out reads files, so actions and effects do it, never a render. */
export function Scroller({screen}: Props) {
	return <Measured>{area => <VisibleLines screen={screen} width={area.width} height={area.height}/>}</Measured>;
}

function VisibleLines({screen, width, height}: Props & Size) {
	const {shown, size} = useStore<Scrolling>(screen);
	useLayoutEffect(() => {
		if (width !== size.width || height !== size.height) {
			screen.set({size: {width, height}});
			move(screen);
			announceChanges();
		}
	}, [screen, size, width, height]);
	useEffect(() => {
		void shown.loading?.then(() => move(screen));
	}, [screen, shown.loading]);
	return <Lines lines={size.width === width ? shown.lines : []}/>;
}

/** The rule under a scroller, which says where it is and what is searched for. */
export function ScrollStatus({screen, remarks = []}: Props & {readonly remarks?: Array<Span | false>}) {
	const {shown, sought, size} = useStore<Scrolling>(screen);
	const status = dotted(
		shown.isSearching && span('searching…', styles.warning),
		sought && truncate(line(span(`/${sought.words}`, styles.faint)), Math.floor(size.width / 3)),
		...remarks,
		span(shown.position, styles.faint),
	);
	return <Rule><Styled>{status}</Styled></Rule>;
}
