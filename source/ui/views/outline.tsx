// The prompts of the transcript that is being read.
import {useEffect} from 'react';
import {plural} from '../../basics/wording.js';
import {outlineLines, type OutlineLine} from '../../render/conversation/outline.js';
import {span, styles} from '../../render/text/line.js';
import {findingKeys, move, scrolling, scrollingKeys, type Scrolling} from '../actions/scrolling.js';
import type {Screen, ScreenProps, View} from '../app.js';
import {Scroller, ScrollStatus} from '../components/scroller.js';
import {Rule} from '../components/text.js';
import {TranscriptHeading} from '../components/transcript-heading.js';
import {useStore} from '../hooks/use-store.js';
import {notePage, Page} from '../reader/page.js';
import type {ReaderState} from '../reader/state.js';

type Request = {within: Screen<ReaderState>};

type State = Scrolling<Page<OutlineLine>> & Request & {count?: number};

declare module '../app.js' {
	interface Requests {outline: Request}
}

export const outline: View<Request, State> = {
	title: 'The outline of a transcript',
	keys: {
		Jumping: [
			{action: 'accept', keys: ['enter'], description: 'Go to the selected prompt', hint: ({state}) => state.shown.selected?.target && 'go there', run: jump},
			{action: 'expand', keys: ['right', 'l'], description: 'Go to the selected prompt', run: jump},
			{action: 'fold', keys: ['left', 'h'], description: 'Go back', run: ({app}) => app.back()},
			...findingKeys,
		],
		Moving: scrollingKeys,
	},
	// A huge transcript takes seconds, in which keys must still work.
	open: ({within}, {size}) => ({...scrolling(notePage<OutlineLine>('Reading the prompts…'), size), within}),
	Component: Outline,
};

function Outline({screen}: ScreenProps<State>) {
	const {within: {state: {session, run}}, size, count} = useStore(screen);
	useEffect(() => {
		if (screen.state.count === undefined) {
			load(screen).catch(screen.app.report);
		}
	}, [screen]);
	return (
		<>
			<TranscriptHeading session={session} run={run} width={size.width} only='title'/>
			<Rule/>
			<Scroller screen={screen}/>
			<ScrollStatus screen={screen} remarks={[count !== undefined && span(plural(count, 'prompt'), styles.faint)]}/>
		</>
	);
}

async function load(screen: Screen<State>): Promise<void> {
	const {pane: reader} = screen.state.within.state;
	const prompts = await screen.app.host.ask('outline', reader.path, reader.summary);
	const current = reader.currentKey ?? 0;
	const startLine = Math.max(1, prompts.findLastIndex(({key}) => key <= current) + 1);
	const rows = outlineLines(prompts);
	const pane = rows.length === 0 ? notePage<OutlineLine>('There are no prompts here.') : new Page(() => rows, {startLine, hasCursor: true});
	screen.set({...scrolling(pane, screen.state.size), count: prompts.filter(({number}) => number !== undefined).length});
}

function jump({app, state: {within, shown: {selected}}}: Screen<State>): void {
	if (selected?.target) {
		app.back();
		move(within, reader => reader.jumpTo(selected.target!.key));
	}
}
