// The prompt of a new session, to read and edit before it is sent.
import {claudeProgram, findClaude} from '../../fleet/launch/claude-program.js';
import {planNewSession, withEditedPrompt, type Draft} from '../../fleet/launch/new-session.js';
import {editText} from '../../platform/editor.js';
import type {PageRow} from '../../render/memory/page.js';
import {draftHeading, holdsSecret, promptLines} from '../../render/prompts/preview.js';
import {findingKeys, move, scrolling, scrollingKeys, type Scrolling} from '../actions/scrolling.js';
import type {Binding, ScreenProps, View} from '../app.js';
import {Scroller, ScrollStatus} from '../components/scroller.js';
import {Lines, Rule} from '../components/text.js';
import {useStore} from '../hooks/use-store.js';
import {Page} from '../reader/page.js';

type Request = {draft: Draft};

type State = Scrolling<Page<PageRow>> & Request & {hasSecret: boolean};

declare module '../app.js' {
	interface Requests {draft: Request}
}

const draftKeys: Array<Binding<State>> = [
	{
		// Enter leads here through a menu or a question, so one that is pressed twice must not send a prompt unread.
		action: 'send',
		keys: ['y'],
		description: 'Start the session and send this prompt',
		hint: 'send it',
		run({app: {host}, state: {draft}}) {
			// Found out here, a prompt that cannot be sent or a missing `claude` does not cost the user their edits.
			planNewSession(host.profiles, draft, host.passedOn);
			if (!host.isDemo) {
				findClaude(claudeProgram(draft.claudeDir));
			}

			host.finish({kind: 'start', draft});
		},
	},
	{
		action: 'edit',
		keys: ['e', 'f4'],
		description: 'Change the prompt in $EDITOR',
		hint: 'edit',
		async run(screen) {
			const {app, state} = screen;
			const draft = withEditedPrompt(state.draft, await app.host.terminal.lend(async () => editText(state.draft.prompt)));
			screen.set({draft, hasSecret: await holdsSecret(draft)});
			move(screen, pane => pane.update(width => promptRows(draft, width)));
		},
	},
	{
		action: 'copyMessage',
		keys: ['c'],
		description: 'Copy the prompt',
		hint: 'copy',
		run: async ({app, state}) => app.say(await app.host.terminal.copy(state.draft.prompt, 'the prompt')),
	},
	...findingKeys,
];

export const draft: View<Request, State> = {
	title: 'The prompt of a new session',
	keys: {Sending: draftKeys, Moving: scrollingKeys},
	async open({draft}, {size}) {
		const pane = new Page(width => promptRows(draft, width), {hasCursor: false});
		return {...scrolling(pane, size), draft, hasSecret: await holdsSecret(draft)};
	},
	Component: DraftPreview,
};

function DraftPreview({screen}: ScreenProps<State>) {
	const {draft, hasSecret, size} = useStore(screen);
	return (
		<>
			<Lines lines={draftHeading(draft, hasSecret, size.width)}/>
			<Rule/>
			<Scroller screen={screen}/>
			<ScrollStatus screen={screen}/>
		</>
	);
}

function promptRows(draft: Draft, width: number): PageRow[] {
	return promptLines(draft, width).map(line => ({line}));
}
