// A question with a few answers to choose from.
import {fit} from '../../render/text/layout.js';
import {line, selectionBar} from '../../render/text/line.js';
import type {Screen, ScreenProps, View} from '../app.js';
import {DialogHeading} from '../components/dialog-heading.js';
import {Styled} from '../components/text.js';
import {useStore} from '../hooks/use-store.js';
import type {Key} from '../terminal/decoder.js';

export type Choice = {label: string; run?: () => void | Promise<void>; isDestructive?: boolean};

type Request = {title: string; text: string; options: Choice[]};

type State = Request & {index: number};

declare module '../app.js' {
	interface Requests {choice: Request}
}

// Someone who misses the dialog and types a search must not be left one Enter from deleting, so `j` and `k` select no destructive answer.
const step = (by: number) => (screen: Screen<State>, {text}: Key) => {
	const {index, options} = screen.state;
	const next = (index + by + options.length) % options.length;
	screen.set({index: text !== undefined && options[next]!.isDestructive ? index : next});
};

export const choice: View<Request, State> = {
	title: 'A question with choices',
	placement: 'dialog',
	keys: {
		Choosing: [
			{
				action: 'accept',
				keys: ['enter'],
				description: 'Choose the selected answer',
				hint: 'choose',
				async run({app, state}) {
					app.back();
					await state.options[state.index]!.run?.();
				},
			},
			{action: 'down', keys: ['down', 'j', 'ctrl+n', 'ctrl+j'], description: 'Move down', run: step(1)},
			{action: 'up', keys: ['up', 'k', 'ctrl+p', 'ctrl+k'], description: 'Move up', run: step(-1)},
		],
	},
	open: request => ({...request, index: 0}),
	Component: ChoiceDialog,
};

function ChoiceDialog({screen}: ScreenProps<State>) {
	const {title, text, options, index} = useStore(screen);
	const width = useStore(screen.app).size.width - 6;
	return (
		<>
			<DialogHeading title={title} text={text}/>
			{options.map(({label}, position) => (
				<Styled key={label}>{position === index ? selectionBar(fit(line('❯ ', label), width)) : line('  ', label)}</Styled>
			))}
		</>
	);
}
