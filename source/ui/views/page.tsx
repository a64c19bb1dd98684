// An agent, one of its files, a problem that the doctor found, or the prompts of an expired session.
import {UserError} from '../../basics/errors.js';
import type {Detail, DetailRequest} from '../../engine/protocol.js';
import {expiredLines} from '../../render/conversation/expired.js';
import {findingPageRows} from '../../render/findings.js';
import {agentPageRows} from '../../render/memory/agent-page.js';
import {filePageRows} from '../../render/memory/file-page.js';
import type {PageRow, Target} from '../../render/memory/page.js';
import {edit} from '../actions/editor.js';
import {findingKeys, move, scrolling, scrollingKeys, type Scrolling} from '../actions/scrolling.js';
import type {App, Binding, Screen, ScreenProps, View} from '../app.js';
import {Scroller, ScrollStatus} from '../components/scroller.js';
import {Rule} from '../components/text.js';
import {TranscriptHeading} from '../components/transcript-heading.js';
import {useStore} from '../hooks/use-store.js';
import {Page} from '../reader/page.js';
import type {Sought} from '../reader/pane.js';

type Subject = DetailRequest | Extract<Detail, {kind: 'finding'}>;

type Request = {subject: Subject; startLine?: number; sought?: Sought};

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
		description: 'Read the turn in which the note was written',
		hint: ({state}) => writeOf(state) && 'see it written',
		async run(screen) {
			if (!writeOf(screen.state)) {
				throw new UserError('No transcript shows this being written.', '');
			}

			await follow(screen, writeOf(screen.state));
		},
	},
	{
		action: 'edit',
		keys: ['e', 'ctrl+e', 'f4'],
		description: 'Edit the file in $VISUAL or $EDITOR',
		hint: ({state}) => fileOf(state) && 'edit',
		run: async ({app, state}) => edit(app, fileOf(state)),
	},
	{
		action: 'parent',
		keys: ['-'],
		description: 'From a note, open its agent',
		hint: 'its agent',
		when: ({state: {subject}}) => subject.kind === 'file' && subject.key !== undefined,
		run: async ({app, state}) => app.open({view: 'page', subject: {kind: 'agent', key: agentKeyOf(state)!}, sought: state.sought}),
	},
	...findingKeys,
];

export const page: View<Request, State> = {
	title: 'An agent, a note or a problem',
	keys: {Reading: pageKeys, Moving: scrollingKeys},
	async open({subject, startLine, sought}, {app, size, isPreview}) {
		const detail = await detailOf(app, subject);
		const pane = new Page(width => rowsOf(detail, width), {startLine, highlighter: sought?.highlighter, hasCursor: !isPreview});
		return {...scrolling(pane, size, sought), subject, detail};
	},
	async refresh(screen) {
		const detail = await detailOf(screen.app, screen.state.subject);
		screen.set({detail});
		move(screen, pane => pane.update(width => rowsOf(detail, width)));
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
	return detail.kind === 'prompts' && <><TranscriptHeading session={detail.session} width={size.width}/><Rule/></>;
}

async function detailOf(app: App, subject: Subject): Promise<Detail> {
	return subject.kind === 'finding' ? subject : app.host.ask('detail', subject);
}

function rowsOf(detail: Detail, width: number): PageRow[] {
	const options = {width, now: Date.now()};
	if (detail.kind === 'agent') {
		return agentPageRows(detail.agent, options);
	}

	if (detail.kind === 'prompts') {
		return expiredLines(detail.prompts, options).map(line => ({line}));
	}

	return detail.kind === 'file' ? filePageRows(detail.file, options) : ('finding' in detail ? findingPageRows(detail.finding, options) : []);
}

async function follow({app, state}: Screen<State>, target: Target | undefined): Promise<void> {
	if (target?.kind === 'file') {
		await app.open({view: 'page', subject: {kind: 'file', key: agentKeyOf(state), path: target.path}, startLine: target.line});
	} else if (target) {
		const session = await app.host.ask('session', target.sessionId);
		if (session?.path === undefined) {
			throw new UserError('That session’s transcript has been deleted.', '');
		}

		await app.open({view: 'reader', session, path: target.path, start: target.start ?? 0});
	}
}

function agentKeyOf({subject}: State): string | undefined {
	return 'key' in subject ? subject.key : undefined;
}

/** The transcript behind the selected row, or else the latest write of the file that the page shows. */
function writeOf({detail, shown: {selected, rows}}: State): Target | undefined {
	const targets = [selected?.write, selected?.target, ...detail.kind === 'file' ? rows.map(({target}) => target) : []];
	return targets.find(target => target?.kind === 'transcript');
}

/** What an editor should open. */
function fileOf({detail, shown: {selected, top}}: State): {path: string; line?: number} | undefined {
	if (detail.kind === 'file') {
		return {path: detail.file.path, line: (selected ?? top)?.sourceLine};
	}

	if (selected?.target?.kind === 'file') {
		return selected.target;
	}

	return detail.kind === 'agent' ? detail.agent.index ?? detail.agent.definition : (detail.kind === 'finding' ? detail.finding : undefined);
}
