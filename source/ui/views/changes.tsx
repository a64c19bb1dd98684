// What a session and its subagents changed: every file and commit, or one file.
import {isDeepStrictEqual} from 'node:util';
import {useEffect} from 'react';
import {UserError} from '../../basics/errors.js';
import type {ChangedFile, Changes} from '../../changes/changes.js';
import {findRun} from '../../claude/records/side-files.js';
import type {FleetSession} from '../../fleet/types.js';
import {changesLines, fileLines, type ChangeLine} from '../../render/conversation/changes.js';
import {withLibraries} from '../../render/conversation/libraries.js';
import {span, styles} from '../../render/text/line.js';
import {parseAddress} from '../../transcript/address.js';
import {findingKeys, move, scrolling, scrollingKeys, type Scrolling} from '../actions/scrolling.js';
import type {App, Binding, Screen, ScreenProps, View} from '../app.js';
import {Scroller, ScrollStatus} from '../components/scroller.js';
import {Rule} from '../components/text.js';
import {TranscriptHeading} from '../components/transcript-heading.js';
import {useStore} from '../hooks/use-store.js';
import {notePage, Page} from '../reader/page.js';

type Request = {session: FleetSession; file?: ChangedFile};

type State = Scrolling<Page<ChangeLine>> & Request & {changes?: Changes};

declare module '../app.js' {
	interface Requests {changes: Request}
}

// Colouring more than this would hold up the keys, so the diffs are then opened a file at a time.
const maxDiffLines = 2000;

const changesKeys: Array<Binding<State>> = [
	{
		action: 'accept',
		keys: ['enter'],
		description: 'Open the selected file, or read the turn that made the edit or the commit',
		hint({state}) {
			const target = selectedTarget(state);
			return target && ('path' in target ? 'open the file' : 'read the turn');
		},
		run: follow,
	},
	{action: 'expand', keys: ['right', 'l'], description: 'Open what is selected', run: follow},
	{action: 'fold', keys: ['left', 'h'], description: 'Go back', run: ({app}) => app.back()},
	...findingKeys,
];

export const changes: View<Request, State> = {
	title: 'What a session changed',
	keys: {Reading: changesKeys, Moving: scrollingKeys},
	async open({session, file}, {app, size}) {
		if (session.path === undefined) {
			throw new UserError('This session has expired, and what it changed went with its transcript.', '');
		}

		// A huge transcript takes seconds, in which keys must still work.
		const pane = file ? new Page(await rowsFor(app, file, size.width), {hasCursor: true}) : notePage<ChangeLine>('Reading the edits…');
		return {...scrolling(pane, size), session, file};
	},
	async refresh(screen) {
		const {app, state} = screen;
		const session = await app.host.ask('session', state.session.id) ?? state.session;
		screen.set({session});
		// A subagent's edits add nothing to the session's own transcript.
		if (state.changes && (session.state === 'running' || session.lastActiveAt !== state.session.lastActiveAt)) {
			await load(screen);
		}
	},
	Component: ChangesPage,
};

function ChangesPage({screen}: ScreenProps<State>) {
	const {session, size} = useStore(screen);
	useEffect(() => {
		if (!screen.state.file && !screen.state.changes) {
			load(screen).catch(screen.app.report);
		}
	}, [screen]);
	return (
		<>
			<TranscriptHeading session={session} width={size.width} only='title'/>
			<Rule/>
			<Scroller screen={screen}/>
			<ScrollStatus screen={screen} remarks={[span('shell changes are not seen', styles.faint)]}/>
		</>
	);
}

async function load(screen: Screen<State>): Promise<void> {
	const changes = await screen.app.host.ask('changes', screen.state.session);
	if (!isDeepStrictEqual(changes, screen.state.changes)) {
		const rowsAt = await rowsFor(screen.app, changes, screen.state.size.width);
		screen.set({changes});
		move(screen, pane => pane.update(rowsAt));
	}
}

/** Loads the syntax colours first, so that the code is never drawn without them. */
async function rowsFor(app: App, subject: Changes | ChangedFile, firstWidth: number): Promise<(width: number) => ChangeLine[]> {
	const rowsAt = (width: number) => {
		const options = {width, now: Date.now(), hasColour: app.host.palette === 'colour', canExpand: true};
		return 'files' in subject ? changesLines(subject, options, diffLength(subject) > maxDiffLines) : fileLines(subject, options);
	};

	await withLibraries(() => rowsAt(firstWidth));
	return rowsAt;
}

function diffLength({files}: Changes): number {
	return files.flatMap(({diffs}) => diffs).flatMap(({hunks}) => hunks).reduce((sum, {lines}) => sum + lines.length, 0);
}

/** Deep in a long diff no edit is in sight, and the diff itself leads to the last of its edits. */
function selectedTarget({shown: {selected, top}}: State): ChangeLine['target'] {
	const at = (selected ?? top)?.at;
	return selected?.target ?? (at === undefined ? undefined : {at});
}

async function follow({app, state}: Screen<State>): Promise<void> {
	const {session, changes} = state;
	const target = selectedTarget(state);
	if (target && 'path' in target) {
		await app.open({view: 'changes', session, file: changes!.files.find(({path}) => path === target.path)});
	} else if (target) {
		const {run, start} = parseAddress(target.at)!;
		const path = run === undefined ? session.path : findRun(session.path!, '', run);
		if (path === undefined) {
			throw new UserError('The transcript of that subagent’s run has been deleted.', '');
		}

		await app.open({view: 'reader', session, path, start});
	}
}
