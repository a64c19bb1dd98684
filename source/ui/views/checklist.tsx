// Sessions to choose among before they are restored.
import {Box, Spacer} from 'ink';
import {describeDestination, type RestoreDestination} from '../../fleet/restore/destination.js';
import {indent, lineWidth, truncate, wrap} from '../../render/text/layout.js';
import type {ChecklistItem} from '../../render/sessions/restore.js';
import {line, restyle, span, styles, type Line} from '../../render/text/line.js';
import type {Screen, ScreenProps, View} from '../app.js';
import {Measured} from '../components/measured.js';
import {Rows} from '../components/rows.js';
import {Rule, Styled} from '../components/text.js';
import {useStore} from '../hooks/use-store.js';

/** The keys of the selected items, and how to lay them out in tmux. */
export type ChecklistAnswer = {keys: string[]; layout?: string};

/** `onAnswer` is not called if the user cancels. */
type Request = {items: ChecklistItem[]; destination?: RestoreDestination; onAnswer: (answer: ChecklistAnswer) => void};

type State = Request & {index: number};

declare module '../app.js' {
	interface Requests {checklist: Request}
}

const ticked = ({items}: State) => items.filter(({isTicked}) => isTicked);

const chosenLayout = ({destination}: State) => destination && 'layout' in destination ? destination.layout : undefined;

const step = (by: number) => (screen: Screen<State>) =>
	screen.set({index: Math.max(0, Math.min(screen.state.items.length - 1, screen.state.index + by))});

export const checklist: View<Request, State> = {
	title: 'The restore checklist',
	keys: {
		Choosing: [
			{
				action: 'accept',
				keys: ['enter'],
				description: 'Reopen the selected sessions',
				hint: ({state}) => ticked(state).length > 0 ? `reopen ${ticked(state).length}` : 'reopen none',
				run({app, state}) {
					state.onAnswer({keys: ticked(state).map(({key}) => key), layout: chosenLayout(state)});
					app.back();
				},
			},
			{
				action: 'mark',
				keys: ['space', 'x', 'ctrl+x'],
				description: 'Select or deselect the session',
				hint: ({state}) => state.items[state.index]!.isTicked ? 'deselect' : 'select',
				run(screen) {
					const {items, index} = screen.state;
					screen.set({items: items.with(index, {...items[index]!, isTicked: !items[index]!.isTicked})});
				},
			},
			{
				action: 'toggleLayout',
				keys: ['l'],
				description: 'Reopen them in one tmux session, or each in the one that it was in',
				hint: ({state}) => chosenLayout(state) === 'original' ? 'one tmux session' : 'original tmux sessions',
				when: ({state}) => chosenLayout(state) !== undefined,
				run: screen => screen.set({destination: {layout: chosenLayout(screen.state) === 'original' ? 'single' : 'original'}}),
			},
			{
				action: 'markAll',
				keys: ['a'],
				description: 'Select all, or none',
				hint: ({state}) => ticked(state).length < state.items.length ? 'select all' : 'select none',
				run(screen) {
					const {items} = screen.state;
					screen.set({items: items.map(item => ({...item, isTicked: items.some(({isTicked}) => !isTicked)}))});
				},
			},
			{action: 'down', keys: ['down', 'j', 'ctrl+n', 'ctrl+j'], description: 'Move down', run: step(1)},
			{action: 'up', keys: ['up', 'k', 'ctrl+p', 'ctrl+k'], description: 'Move up', run: step(-1)},
		],
	},
	open: request => ({...request, index: 0}),
	Component: Checklist,
};

function Checklist({screen}: ScreenProps<State>) {
	const state = useStore(screen);
	return (
		<>
			<Box flexShrink={0} columnGap={1}>
				<Styled style={styles.strong}>{checklistTitle(state)}</Styled>
				<Spacer/>
				<Styled style={styles.faint}>{`${ticked(state).length} of ${state.items.length} selected`}</Styled>
			</Box>
			<Rule/>
			<Measured>
				{area => <Rows items={state.items} selected={state.index} area={area} draw={(item, isCurrent) => itemLines(item, isCurrent, area.width)}/>}
			</Measured>
			<Rule/>
		</>
	);
}

function checklistTitle({destination}: State): string {
	if (!destination) {
		return 'Print the commands that reopen these sessions';
	}

	const isOriginal = 'layout' in destination && destination.layout === 'original';
	return isOriginal ? 'Reopen each in the tmux session that it was in' : `Reopen these sessions ${describeDestination(destination)}`;
}

function itemLines({label, detail, briefing, isTicked}: ChecklistItem, isCurrent: boolean, width: number): Line[] {
	const box = line(span(isCurrent ? '❯ ' : '  ', styles.selected), span(isTicked ? '[✓] ' : '[ ] ', isTicked ? styles.good : styles.faint));
	const room = width - lineWidth(box);
	const title = restyle(label, isCurrent ? styles.selected : styles.strong);
	// A line of the briefing starts with its heading, and wraps clear of that.
	const facts = briefing.flatMap(text => indent(wrap(text.slice(1), room - lineWidth(text.slice(0, 1))), text.slice(0, 1)));
	return indent([truncate(title, room), truncate(detail, room), ...facts], box);
}
