// A question with a few answers to choose from.
import {fit} from '../../render/text/layout.js';
import {line, selectionBar} from '../../render/text/line.js';
import type {Screen, ScreenProps, View} from '../app.js';
import {DialogHeading} from '../components/dialog-heading.js';
import {Styled} from '../components/text.js';
import {useStore} from '../hooks/use-store.js';

type Request = {title: string; text: string; options: Array<{label: string; run?: () => void | Promise<void>}>};

type State = Request & {index: number};

declare module '../app.js' {
	interface Requests {choice: Request}
}

const step = (by: number) => (screen: Screen<State>) => {
	const {index, options} = screen.state;
	screen.set({index: (index + by + options.length) % options.length});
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
	Component: Choice,
};

function Choice({screen}: ScreenProps<State>) {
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
