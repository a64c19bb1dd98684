// The first screen: tabs, a query, its rows, and a preview of the selected one. Its parts are in ../list/.
import {Box, type BoxProps} from 'ink';
import {useEffect, useMemo} from 'react';
import {minute} from '../../basics/time.js';
import type {ScreenProps, View} from '../app.js';
import {Measured, type Area} from '../components/measured.js';
import {Rows} from '../components/rows.js';
import {ScreenView} from '../components/screen-view.js';
import {BriefingContext} from '../hooks/use-briefing.js';
import {useListing} from '../hooks/use-listing.js';
import {usePreview} from '../hooks/use-preview.js';
import {useStore} from '../hooks/use-store.js';
import {keyFor} from '../keys.js';
import {Empty} from '../list/empty.js';
import {Banner, QueryField, TabBar} from '../list/header.js';
import {moreSessionKeys, rowKeys, searchKeys} from '../list/keys.js';
import {movingKeys} from '../list/moving-keys.js';
import {computeLayout, isAwaitingEdit, type Layout} from '../list/layout.js';
import {rowDrawer} from '../list/rows.js';
import {currentListing, selectedIndex, type ListState} from '../list/state.js';

declare module '../app.js' {
	interface Requests {list: {state: ListState}}
}

export const list: View<{state: ListState}, ListState> = {
	title: 'The list',
	takesText: true,
	keys: {'The selected row': rowKeys, 'The list': searchKeys, 'The session': moreSessionKeys, Moving: movingKeys},
	open: ({state}) => state,
	Component: List,
};

const ruledBox = {borderStyle: 'single', borderDimColor: true, borderLeft: false, borderRight: false, flexDirection: 'column'} as const;
const joinedBorder = {top: '─', bottom: '─', left: '│', right: '', topLeft: '┬', bottomLeft: '┴', topRight: '', bottomRight: ''};

// How much of the preview the briefing may take. A match, or an edit to approve, matters more than it does.
const briefingShare = {most: 0.45, least: 0.12};

function List({screen}: ScreenProps<ListState>) {
	const state = useStore(screen);
	const layout = computeLayout(state, useStore(screen.app).size);
	const hasRows = Boolean(currentListing(state)?.rows.length);
	const preview = hasRows ? layout.preview : undefined;
	const isBeside = preview?.place === 'beside';
	useListing(screen, layout.screenful);
	// Ages must move on even while nothing changes on disk.
	useEffect(() => {
		const clock = setInterval(() => screen.app.set({now: Date.now()}), minute);
		return () => clearInterval(clock);
	}, [screen]);
	return (
		<>
			<TabBar screen={screen}/>
			<QueryField screen={screen}/>
			<Banner screen={screen}/>
			<Box flexDirection={isBeside ? 'row' : 'column'} flexGrow={1} flexBasis={0}>
				<Box {...ruledBox} flexGrow={1} flexBasis={0} paddingRight={isBeside ? 1 : 0}>
					{hasRows ? <Measured>{area => <ListRows screen={screen} area={area} isCompact={layout.isCompact}/>}</Measured> : <Empty screen={screen}/>}
				</Box>
				{/* Ink does not lay a box out again when its border changes sides, so the key makes it a new box. */}
				{preview && <Preview key={preview.place} screen={screen} layout={preview}/>}
			</Box>
		</>
	);
}

function ListRows({screen, area, isCompact}: ScreenProps<ListState> & {readonly area: Area; readonly isCompact: boolean}) {
	const state = useStore(screen);
	const {now} = useStore(screen.app);
	const listing = currentListing(state)!;
	// Typing changes none of these, so the echo of a key draws no row again.
	const draw = useMemo(() => rowDrawer(state, {width: area.width, now, isCompact}), [listing, state.marked, area.width, now, isCompact]);
	return <Rows items={listing.rows} selected={selectedIndex(state)} area={area} draw={draw} shownRef={state.shownRef}/>;
}

function Preview({screen, layout}: ScreenProps<ListState> & {readonly layout: NonNullable<Layout['preview']>}) {
	const preview = usePreview(screen, layout);
	// A dialog takes its lines from the preview below before it takes the list's.
	const isUnderDialog = useStore(screen.app).screens.at(-1) !== screen;
	const box: BoxProps = layout.place === 'beside'
		? {borderStyle: joinedBorder, borderLeft: true, paddingLeft: 1, width: layout.width + 2}
		: {borderTop: false, height: layout.height + 1, display: isUnderDialog ? 'none' : 'flex'};
	const showsTranscriptFirst = Boolean(currentListing(screen.state)?.terms.length) || isAwaitingEdit(screen.state);
	const height = Math.floor(layout.height * (showsTranscriptFirst ? briefingShare.least : briefingShare.most));
	const wholeKey = keyFor(screen, 'briefing');
	const briefing = useMemo(() => ({height, wholeKey}), [height, wholeKey]);
	return (
		<Box {...ruledBox} {...box} flexShrink={0} overflow='hidden'>
			<BriefingContext value={briefing}>{preview && <ScreenView isPreview screen={preview}/>}</BriefingContext>
		</Box>
	);
}
