import {Box} from 'ink';
import {baseName} from '../../claude/paths.js';
import {matchesText} from '../../render/sessions/matches.js';
import {progressLine} from '../../render/sessions/progress.js';
import {textWidth} from '../../render/text/layout.js';
import {dotted, line, span, styles} from '../../render/text/line.js';
import {fleetSummary} from '../../render/sessions/fleet-summary.js';
import type {ScreenProps} from '../app.js';
import {TextField} from '../components/text-field.js';
import {Styled} from '../components/text.js';
import {useLoad} from '../hooks/use-load.js';
import {useStore} from '../hooks/use-store.js';
import {keyFor} from '../keys.js';
import {isFilterUnfinished, loadCompletions, shownCompletions} from './completion.js';
import {interruptedText} from './rows.js';
import {hasCurrentResults, currentListing, type ListState} from './state.js';
import {tabs, tabsLine} from './tabs.js';

export function TabBar({screen}: ScreenProps<ListState>) {
	const state = useStore(screen);
	const {progress, size} = useStore(screen.app);
	const status = dotted(
		state.marked.length > 0 && span(`${state.marked.length} marked`, styles.accent),
		state.isProjectOnly && span(`${baseName(state.project)} only`, styles.place),
		progress ? progressLine(progress) : state.fleet && fleetSummary({...state.fleet, interrupted: 0}),
		screen.app.host.isDemo && span('demo', styles.faint),
	);
	return (
		<Box flexShrink={0} height={1} columnGap={2} justifyContent='space-between'>
			<Box flexShrink={0}><Styled>{tabsLine(state, size.width)}</Styled></Box>
			<Styled>{status}</Styled>
		</Box>
	);
}

// The screen's margins, the prompt, the cursor and the gap before the count.
const columnsAroundQuery = 7;

export function QueryField({screen}: ScreenProps<ListState>) {
	const state = useStore(screen);
	const {field, tab} = state;
	const listing = hasCurrentResults(state) ? currentListing(state) : undefined;
	const roomForCount = useStore(screen.app).size.width - textWidth(field.text) - columnsAroundQuery;
	useLoad(field, async signal => {
		const words = await loadCompletions(screen).catch(() => []);
		// Most words are no filter, and are not worth another frame.
		if (!signal.aborted && (words.length > 0 || isFilterUnfinished(screen.state))) {
			screen.set({completions: {text: field.text, words}});
		}
	});
	return (
		<Box flexShrink={0} height={1} columnGap={2}>
			<TextField screen={screen} suggestion={field.text === '' ? tabs[tab].placeholder : shownCompletions(state).rest}/>
			{field.text.trim() !== '' && <Styled style={listing?.near ? undefined : styles.faint}>{listing ? matchesText(listing, roomForCount) : '…'}</Styled>}
		</Box>
	);
}

/** The one thing that most needs saying, if any does. */
export function Banner({screen}: ScreenProps<ListState>) {
	const state = useStore(screen);
	const app = useStore(screen.app);
	const listing = currentListing(state);
	const failure = listing?.rows.length ? state.failure ?? app.failure : undefined;
	const values = shownCompletions(state).words.map(word => word.slice(word.indexOf(':') + 1)).filter(Boolean);
	const interrupted = interruptedText(state, app.size.width);
	const offer = line(span(keyFor(screen, 'restore'), styles.key), ` restores ${state.fleet?.interrupted === 1 ? 'it' : 'them'}`);
	const banner = [
		failure && line(span(`✗ ${failure.message}`, styles.bad), ' ', failure.hint),
		values.length > 1 && line(span(`  ${values.join('  ')}`, styles.faint)),
		listing?.hints[0] && line(span(listing.hints[0], styles.faint)),
		interrupted && dotted(span(interrupted, styles.warning), offer),
	].find(Boolean);
	return banner ? <Box flexShrink={0}><Styled>{banner}</Styled></Box> : undefined;
}
