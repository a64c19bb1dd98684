// The field of `/`, over a transcript or a page.
import {useEffect} from 'react';
import {highlighterFor} from '../../search/matcher.js';
import {createTerm} from '../../search/query.js';
import {findNext, move, type Scrolling} from '../actions/scrolling.js';
import type {Screen, ScreenProps, View} from '../app.js';
import {TextField} from '../components/text-field.js';
import {createField, type Field} from '../field.js';
import {useStore} from '../hooks/use-store.js';
import type {FindQuery} from '../reader/pane.js';

type Request = {within: Screen<Scrolling>; onAccept?: () => void};

type State = Request & {field: Field};

declare module '../app.js' {
	interface Requests {find: Request}
}

export const find: View<Request, State> = {
	title: 'The search field of a transcript or a page',
	placement: 'footer',
	takesText: true,
	keys: {
		Searching: [
			{
				action: 'accept',
				keys: ['enter'],
				description: 'Go to the next match',
				hint: 'search',
				run({state: {within, field, onAccept = () => findNext(within, 1)}}) {
					close(within, toFindQuery(field.text) ?? within.state.sought);
					onAccept();
				},
			},
			{
				action: 'back',
				keys: ['esc'],
				description: 'Cancel',
				hint: 'cancel',
				run: ({state: {within}}) => close(within, within.state.sought),
			},
		],
	},
	open: request => ({...request, field: createField('')}),
	Component: Find,
};

function Find({screen}: ScreenProps<State>) {
	const {within, field: {text}} = useStore(screen);
	useEffect(() => {
		move(within, pane => pane.search((toFindQuery(text) ?? within.state.sought)?.highlighter));
	}, [within, text]);
	return <TextField screen={screen} prompt='/'/>;
}

/** What is typed is searched for as one phrase, as in less, though without regard to case or accents. */
function toFindQuery(text: string): FindQuery | undefined {
	const term = {...createTerm(text), isAnywhere: true};
	return term.text === '' ? undefined : {words: text.trim(), highlighter: highlighterFor([term]), isPhrase: true};
}

function close(within: Screen<Scrolling>, sought: FindQuery | undefined): void {
	within.app.back();
	within.set({sought});
	move(within, pane => pane.search(sought?.highlighter));
}
