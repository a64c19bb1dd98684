// A transcript: a session's own, or one of its subagents' runs.
import {Box} from 'ink';
import {UserError} from '../../basics/errors.js';
import {readRunDetails} from '../../claude/layout.js';
import type {FleetSession} from '../../fleet/types.js';
import type {Activity} from '../../render/conversation/render-options.js';
import {span, styles} from '../../render/text/line.js';
import {changesKey} from '../actions/changes.js';
import {sessionFindingKeys} from '../actions/finding.js';
import {handoffTurnKey} from '../actions/handoff.js';
import {knewKey} from '../actions/memory.js';
import {move, scrolling, scrollingKeys} from '../actions/scrolling.js';
import {resume, resumeHint, sessionKeys, withFreshSession} from '../actions/session.js';
import {sharingKeys} from '../actions/sharing.js';
import type {Binding, Screen, ScreenProps, View} from '../app.js';
import {Scroller, ScrollStatus} from '../components/scroller.js';
import {Rule} from '../components/text.js';
import {TranscriptHeading} from '../components/transcript-heading.js';
import {useStore} from '../hooks/use-store.js';
import {useTail} from '../hooks/use-tail.js';
import {isWide} from '../list/layout.js';
import type {FindQuery} from '../reader/pane.js';
import {Reader} from '../reader/reader.js';
import type {RunReference} from '../reader/run.js';
import type {ReaderState} from '../reader/state.js';

/** A `path` other than the session's own is one of its runs. Without `start`, a byte offset, it opens at the end. */
type Request = {session: FleetSession; path?: string; start?: number; run?: RunReference; sought?: FindQuery};

declare module '../app.js' {
	interface Requests {reader: Request}
}

const readingKeys: Array<Binding<ReaderState>> = [
	{
		action: 'accept',
		keys: ['enter'],
		description: 'Resume the session',
		hint: ({state}) => resumeHint(state.session),
		run: async ({app, state}) => withFreshSession(app, state.session, async session => resume(app, {session})),
	},
	{
		action: 'expand',
		keys: ['right', 'l'],
		description: 'Expand a tool call, or open a subagent’s run',
		hint: ({state: {shown: {selected}}}) => selected.canExpand && (selected.isRun ? 'open the run' : 'expand'),
		run: async screen => screen.state.pane.selectedRun() ? openRun(screen) : move(screen, pane => pane.expand()),
	},
	{
		action: 'fold',
		keys: ['left', 'h'],
		description: 'Collapse it, or leave a subagent’s run',
		hint: ({state}) => state.shown.selected.canFold && 'collapse',
		run: screen => move(screen, pane => !pane.fold() && screen.state.run && screen.app.back()),
	},
	{action: 'read', keys: ['ctrl+o', 'o'], description: 'Open the run of the selected subagent', run: openRun},
	{
		action: 'parent',
		keys: ['-'],
		description: 'From a subagent’s run, open the session that started it',
		hint: 'its session',
		when: ({state}) => state.run !== undefined,
		run: async ({app, state: {session, sought}}) => app.open({view: 'reader', session, sought}),
	},
	...sessionFindingKeys,
	changesKey(['c'], ({session}) => session),
	{
		action: 'outline',
		keys: ['O'],
		description: 'List the prompts, to jump to one',
		hint: 'outline',
		run: async screen => screen.app.open({view: 'outline', within: screen}),
	},
	knewKey(({pane}) => ({path: pane.path})),
	{
		action: 'nextPrompt',
		keys: [']', '}'],
		description: 'Go to the next prompt',
		hint: 'next prompt',
		run: screen => move(screen, async pane => pane.toPrompt(1)),
	},
	{
		action: 'previousPrompt',
		keys: ['[', '{'],
		description: 'Go to the previous prompt',
		run: screen => move(screen, async pane => pane.toPrompt(-1)),
	},
	{
		action: 'toggleTools',
		keys: ['t'],
		description: 'Expand or collapse every tool call',
		hint: 'tools',
		run: screen => move(screen, pane => pane.toggleTools()),
	},
	{
		action: 'toggleThinking',
		keys: ['T'],
		description: 'Show or hide thinking',
		hint: 'thinking',
		run: screen => move(screen, pane => pane.toggleThinking()),
	},
	...sharingKeys,
	handoffTurnKey,
	{
		action: 'back',
		keys: ['esc', 'q'],
		description: 'Stop a search that is taking a while',
		hint: 'stop searching',
		when: ({state}) => state.pane.isSearching,
		run: screen => move(screen, pane => pane.stopSearching()),
	},
];

export const reader: View<Request, ReaderState> = {
	title: 'A transcript',
	keys: {Reading: readingKeys, 'The session': sessionKeys<ReaderState>(({session}) => session), Moving: scrollingKeys},
	async open({session, path = session.path!, start, run, sought}, {app, size, isPreview}) {
		const isRun = path !== session.path;
		const summary = isRun ? await app.host.ask('summary', path) : session;
		const pane = new Reader({path, summary, cwd: session.cwd, startAt: start, highlighter: sought?.highlighter, hasCursor: !isPreview});
		pane.setActivity(getActivity(session));
		await pane.prepare(size.width, size.height);
		const {agent = summary?.agent ?? 'Subagent', description} = isRun ? run ?? readRunDetails(path) : {};
		return {...scrolling(pane, size, sought), session, run: isRun ? {path, agent, description, summary} : undefined};
	},
	async refresh(screen) {
		const {app, state} = screen;
		const session = await app.host.ask('session', state.session.id) ?? state.session;
		const run = state.run && {...state.run, summary: await app.host.ask('summary', state.pane.path)};
		const summary = run ? run.summary : session;
		screen.set({session, run});
		state.pane.setActivity(getActivity(session));
		if (summary) {
			state.pane.setSummary(summary);
		}

		move(screen, pane => pane.poll());
	},
	Component: Transcript,
	Preview: TranscriptPreview,
};

function getActivity({process}: FleetSession): Activity | undefined {
	if (process?.status === 'waiting') {
		return 'waiting';
	}

	return process?.status === 'busy' ? 'running' : undefined;
}

// On a short terminal the conversation matters more than its totals.
const leastHeightForFacts = 20;

function Transcript({screen}: ScreenProps<ReaderState>) {
	const {session, run, shown, indexed} = useStore(screen);
	const {size} = useStore(screen.app);
	useTail(screen);
	const remarks = [
		indexed !== undefined && !indexed.isThorough && span('index only', styles.faint),
		shown.showsThinking && span('thinking shown', styles.faint),
		session.state === 'running' && span(['end', 'all'].includes(shown.position) ? '● following' : '● live', styles.good),
	];
	return (
		<>
			<TranscriptHeading session={session} run={run} width={size.width - 2} only={size.height < leastHeightForFacts ? 'title' : undefined}/>
			<Rule/>
			<Scroller screen={screen}/>
			<ScrollStatus screen={screen} remarks={remarks}/>
		</>
	);
}

function TranscriptPreview({screen}: ScreenProps<ReaderState>) {
	const {session, run, size} = useStore(screen);
	// Below the list lines are few, and the title is already in sight.
	const isBeside = isWide(useStore(screen.app).size);
	return (
		<>
			<Box flexShrink={0} marginBottom={isBeside ? 1 : 0}>
				<TranscriptHeading session={session} run={run} width={size.width} only={isBeside ? undefined : 'ending'}/>
			</Box>
			<Scroller screen={screen}/>
		</>
	);
}

async function openRun({app, state: {pane, session}}: Screen<ReaderState>): Promise<void> {
	const run = pane.selectedRun();
	if (!run) {
		throw new UserError('No subagent is selected.', 'Move to the tool call that started one.');
	}

	await app.open({view: 'reader', session, path: run.path, start: 0, run});
}
