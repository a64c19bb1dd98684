import {Box} from 'ink';
import {formatPath} from '../../basics/wording.js';
import {baseName} from '../../claude/paths.js';
import {wrapText} from '../../render/text/layout.js';
import {styles} from '../../render/text/line.js';
import type {Screen, ScreenProps} from '../app.js';
import {Styled} from '../components/text.js';
import {useStore} from '../hooks/use-store.js';
import {keyFor} from '../keys.js';
import {hasNoSessions, currentListing, type ListState} from './state.js';
import {tabs} from './tabs.js';

/** The message that is shown when there are no rows. */
export function Empty({screen}: ScreenProps<ListState>) {
	useStore(screen);
	const width = Math.min(useStore(screen.app).size.width - 4, 64);
	const [headline = '', ...advice] = emptyText(screen).filter(Boolean);
	const paragraphs = [wrapText(headline, width, styles.strong).slice(0, 3), ...advice.map(text => wrapText(text, width))];
	return (
		<Box flexDirection='column' flexGrow={1} flexBasis={0} justifyContent='center' rowGap={1} overflow='hidden'>
			{paragraphs.map((lines, paragraph) => (
				<Box key={paragraph} flexDirection='column' flexShrink={0} alignItems='center'>
					{lines.map((line, index) => <Styled key={index}>{line}</Styled>)}
				</Box>
			))}
		</Box>
	);
}

/** A headline, then what to do about it. */
function emptyText(screen: Screen<ListState>): string[] {
	const {app, state} = screen;
	const failure = state.failure ?? app.state.failure;
	const listing = currentListing(state);
	const query = listing?.request.text.trim() ?? '';
	const widen = `Press ${keyFor(screen, 'toggleProject')} to include every project.`;
	if (failure) {
		return [failure.message, failure.hint];
	}

	if (hasNoSessions(state)) {
		const folders = app.host.profiles.map(({claudeDir}) => formatPath(claudeDir)).join(' or ');
		return [
			'No sessions yet',
			`There are none in ${folders}. If Claude Code keeps them somewhere else, pass that folder with --claude-dir.`,
			`Press ${keyFor(screen, 'accept')} to try it with sample sessions.`,
		];
	}

	if (!listing || !state.isFinal) {
		return query === '' || !app.state.progress ? ['Reading your sessions…'] : ['No matches so far', 'Older sessions are still being indexed.'];
	}

	if (query !== '') {
		const advice = state.isProjectOnly ? `Only ${baseName(state.project)} was searched. ${widen}` : 'Try other words, or fewer filters.';
		return [`Nothing matches “${query}”`, advice];
	}

	if (state.isProjectOnly && state.tab !== 'doctor') {
		const nothing = state.tab === 'learned' ? 'Nothing learned' : `No ${state.tab}`;
		return [`${nothing} in ${formatPath(state.project)}`, widen];
	}

	return tabs[state.tab].empty;
}
