// A question that takes a line of text.
import type {ScreenProps, View} from '../app.js';
import {DialogHeading} from '../components/dialog-heading.js';
import {TextField} from '../components/text-field.js';
import {createField, type Field} from '../field.js';
import {useStore} from '../hooks/use-store.js';

/** `verb` is what the footer says that Enter will do. */
type Request = {title: string; text: string; verb: string; initial?: string; onAnswer: (answer: string) => Promise<void>};

type State = Request & {field: Field};

declare module '../app.js' {
	interface Requests {prompt: Request}
}

export const prompt: View<Request, State> = {
	title: 'A question that takes text',
	placement: 'dialog',
	takesText: true,
	keys: {
		Answering: [{
			action: 'accept',
			keys: ['enter'],
			description: 'Confirm',
			hint: ({state}) => state.verb,
			async run({app, state}) {
				app.back();
				await state.onAnswer(state.field.text.trim());
			},
		}],
	},
	open: request => ({...request, field: createField(request.initial ?? '')}),
	Component: Prompt,
};

function Prompt({screen}: ScreenProps<State>) {
	const {title, text} = useStore(screen);
	return <><DialogHeading title={title} text={text}/><TextField screen={screen}/></>;
}
