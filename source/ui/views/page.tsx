// An agent, one of its files or changes, what a run knew, a problem that the doctor found, where a session stands, or the prompts of an expired session.
import {UserError} from '../../basics/errors.js';
import {isInside} from '../../basics/paths.js';
import type {Detail, DetailRequest} from '../../engine/protocol.js';
import type {FleetSession} from '../../fleet/types.js';
import {briefRows} from '../../render/sessions/brief.js';
import {expiredLines} from '../../render/conversation/expired.js';
import {findingPageRows} from '../../render/memory/findings.js';
import {agentPageRows} from '../../render/memory/agent-page.js';
import {changePageRows} from '../../render/memory/change.js';
import {filePageRows} from '../../render/memory/file-page.js';
import type {PageRow, Target} from '../../render/memory/page.js';
import {runPageRows} from '../../render/memory/run-page.js';
import {openInEditor} from '../actions/editor.js';
import {fixKey, type FixTarget} from '../actions/fix.js';
import {handoffKey} from '../actions/handoff.js';
import {knewKey, openTurn} from '../actions/memory.js';
import {findingKeys, move, scrolling, scrollingKeys, type Scrolling} from '../actions/scrolling.js';
import type {App, Binding, Screen, ScreenProps, View} from '../app.js';
import {Scroller, ScrollStatus} from '../components/scroller.js';
import {Rule} from '../components/text.js';
import {TranscriptHeading} from '../components/transcript-heading.js';
import {useStore} from '../hooks/use-store.js';
import {Page} from '../reader/page.js';
import type {FindQuery} from '../reader/pane.js';

type Subject = DetailRequest | Extract<Detail, {kind: 'finding' | 'change'}> | {kind: 'briefing'; session: FleetSession};

type Request = {subject: Subject; startLine?: number; sought?: FindQuery};

type State = Scrolling<Page<PageRow>> & {subject: Subject; detail: Detail};

declare module '../app.js' {
	interface Requests {page: Request}
}

const followSelected = async (screen: Screen<State>) => follow(screen, screen.state.shown.selected?.target);

const pageKeys: Array<Binding<State>> = [
	{
		action: 'accept',
		keys: ['enter'],
		description: 'Open what is selected',
		hint: ({state}) => state.shown.selected?.target && 'open',
		run: followSelected,
	},
	{action: 'expand', keys: ['right', 'l'], description: 'Open what is selected', run: followSelected},
	{action: 'fold', keys: ['left', 'h'], description: 'Go back', run: ({app}) => app.back()},
	{
		action: 'read',
		keys: ['ctrl+o', 'o'],
		description: 'Read the turn in which it was written',
		hint: ({state}) => state.detail.kind !== 'knew' && !state.shown.selected?.run && findWriteTarget(state) && 'read the turn',
		async run(screen) {
			if (!findWriteTarget(screen.state)) {
				throw new UserError('No transcript shows this being written.', '');
			}

			await follow(screen, findWriteTarget(screen.state));
		},
	},
	knewKey(selectedRun),
	{
		action: 'edit',
		keys: ['e', 'ctrl+e', 'f4'],
		description: 'Open the file in $EDITOR',
		hint: ({state}) => fileToEdit(state) && 'edit',
		run: async ({app, state}) => openInEditor(app, fileToEdit(state)),
	},
	fixKey(['x'], findFixTarget),
	{...handoffKey<State>(['H'], ({detail}) => 'session' in detail ? detail.session : undefined), hint: 'hand off'},
	{
		action: 'parent',
		keys: ['-'],
		description: 'From a note or a change, open its agent',
		hint: 'its agent',
		when: ({state}) => state.subject.kind !== 'agent' && getAgentKey(state) !== undefined,
		run: async ({app, state}) => app.open({view: 'page', subject: {kind: 'agent', key: getAgentKey(state)!}, sought: state.sought}),
	},
	...findingKeys,
];

export const page: View<Request, State> = {
	title: 'An agent, a note or another page',
	keys: {Reading: pageKeys, Moving: scrollingKeys},
	async open({subject, startLine, sought}, {app, size, isPreview}) {
		const detail = await loadDetail(app, subject);
		const pane = new Page(width => pageRows(detail, width), {startLine, highlighter: sought?.highlighter, hasCursor: !isPreview});
		return {...scrolling(pane, size, sought), subject, detail};
	},
	async refresh(screen) {
		const detail = await loadDetail(screen.app, screen.state.subject);
		screen.set({detail});
		move(screen, pane => pane.update(width => pageRows(detail, width)));
	},
	Component: FullPage,
	Preview: ({screen}) => <><Heading screen={screen}/><Scroller screen={screen}/></>,
};

function FullPage({screen}: ScreenProps<State>) {
	return (
		<>
			<Heading screen={screen}/>
			<Scroller screen={screen}/>
			<ScrollStatus screen={screen}/>
		</>
	);
}

/** The other pages have their heading among their rows. */
function Heading({screen}: ScreenProps<State>) {
	const {detail, size} = useStore(screen);
	return 'session' in detail && <><TranscriptHeading session={detail.session} width={size.width}/><Rule/></>;
}

async function loadDetail({host}: App, subject: Subject): Promise<Detail> {
	if (subject.kind === 'briefing') {
		const session = await host.ask('withResumeDetails', await host.ask('session', subject.session.id) ?? subject.session, host.passedOn);
		return {kind: 'briefing', ...await host.ask('brief', session)};
	}

	return subject.kind === 'finding' || subject.kind === 'change' ? subject : host.ask('detail', subject);
}

function pageRows(detail: Detail, width: number): PageRow[] {
	const options = {width, now: Date.now()};
	switch (detail.kind) {
		case 'agent': {
			return agentPageRows(detail.agent, options);
		}

		case 'file': {
			return filePageRows(detail.file, options);
		}

		case 'knew': {
			return runPageRows(detail.knowledge, options);
		}

		case 'change': {
			return changePageRows(detail.change, options);
		}

		case 'finding': {
			return findingPageRows(detail.finding, options);
		}

		case 'prompts': {
			return expiredLines(detail.prompts, options).map(line => ({line}));
		}

		case 'briefing': {
			return briefRows(detail, {...options, hasColour: true, cwd: detail.session.cwd});
		}
	}
}

async function follow({app, state}: Screen<State>, target: Target | undefined): Promise<void> {
	if (target?.kind === 'file') {
		await app.open({view: 'page', subject: {kind: 'file', key: getAgentKey(state), path: target.path}, startLine: target.line});
	} else if (target) {
		await openTurn(app, target);
	}
}

function getAgentKey({subject, detail}: State): string | undefined {
	if (detail.kind === 'knew') {
		return detail.knowledge.agent?.key;
	}

	return detail.kind === 'change' ? detail.change.key : ('key' in subject ? subject.key : undefined);
}

/** The selected run of an agent, or the one that made the change which the page shows. */
function selectedRun({detail, shown: {selected}}: State): {path: string; isMainThread?: boolean} | undefined {
	const run = selected?.run;
	return detail.kind === 'change' ? {path: detail.change.location.path} : run && {path: run.path, isMainThread: run.agent === undefined};
}

/** The transcript behind the selected row, or else the latest write of the file that the page shows. */
function findWriteTarget({detail, shown: {selected, rows}}: State): Target | undefined {
	const targets = [selected?.write, selected?.target, ...detail.kind === 'file' || detail.kind === 'change' ? rows.map(({target}) => target) : []];
	return targets.find(target => target?.kind === 'transcript');
}

/** The finding, or else the file of a memory that is shown or selected. */
function findFixTarget(state: State): FixTarget | undefined {
	const {detail} = state;
	if (detail.kind === 'finding') {
		return detail;
	}

	const file = fileToEdit(state)?.path;
	const key = getAgentKey(state);
	const isInMemory = detail.kind === 'file' ? detail.file.writers !== undefined : key !== undefined && isInside(file ?? '', key);
	return file !== undefined && isInMemory ? {file} : undefined;
}

/** What an editor should open. */
function fileToEdit({detail, shown: {selected, top}}: State): {path: string; line?: number} | undefined {
	if (detail.kind === 'file') {
		return {path: detail.file.path, line: (selected ?? top)?.sourceLine};
	}

	if (detail.kind === 'change') {
		return detail.change.isDeleted ? undefined : detail.change;
	}

	if (selected?.target?.kind === 'file') {
		return selected.target;
	}

	return detail.kind === 'agent' ? detail.agent.memoryIndex ?? detail.agent.definition : (detail.kind === 'finding' ? detail.finding : undefined);
}
