// A question whose answer is a directory: one of a few places, or a path that is typed with completion.
import path from 'node:path';
import {UserError} from '../../basics/errors.js';
import {isDirectory} from '../../basics/files.js';
import {resolveTypedPath} from '../../basics/paths.js';
import {formatPath} from '../../basics/wording.js';
import {completeDirectory, type ResumePlace} from '../../keeping/resume-places.js';
import {fit, truncate} from '../../render/text/layout.js';
import {line, selectionBar, span, styles} from '../../render/text/line.js';
import type {Screen, ScreenProps, View} from '../app.js';
import {DialogHeading} from '../components/dialog-heading.js';
import {TextField} from '../components/text-field.js';
import {Styled} from '../components/text.js';
import {createField, type Field} from '../field.js';
import {useStore} from '../hooks/use-store.js';

/** `verb` is what the footer says that Enter will do. */
type Request = {title: string; text: string; verb: string; places: ResumePlace[]; onAnswer: (directory: string) => Promise<void>};

type State = Request & {
	field: Field;
	/** The selected place, which counts only while the field is empty. Unless one is likely, none is selected at first. */
	index: number;
	/** The folders that the last Tab found, and the text that it left. */
	completions?: {text: string; names: string[]};
};

declare module '../app.js' {
	interface Requests {directory: Request}
}

const mostPlaces = 6;

const step = (by: number) => (screen: Screen<State>) => {
	const {index, places} = screen.state;
	screen.set({index: Math.min(places.length - 1, Math.max(0, index + by))});
};

export const directory: View<Request, State> = {
	title: 'A question that takes a directory',
	placement: 'dialog',
	takesText: true,
	keys: {
		Choosing: [
			{action: 'accept', keys: ['enter'], description: 'Use the typed path, or the selected place', hint: ({state}) => state.verb, run: accept},
			{action: 'complete', keys: ['tab'], description: 'Complete the path', hint: 'complete', run: complete},
			{action: 'down', keys: ['down', 'ctrl+n'], description: 'Move down', run: step(1)},
			{action: 'up', keys: ['up', 'ctrl+p'], description: 'Move up', run: step(-1)},
		],
	},
	open: request => ({...request, places: request.places.slice(0, mostPlaces), field: createField(''), index: request.places[0]?.isLikely ? 0 : -1}),
	Component: Directory,
};

function Directory({screen}: ScreenProps<State>) {
	const {title, text, places, index, field, completions} = useStore(screen);
	const width = useStore(screen.app).size.width - 6;
	return (
		<>
			<DialogHeading title={title} text={text}/>
			{places.map(({directory, reason}, position) => {
				const label = line(formatPath(directory), span(`  ${reason}`, styles.faint));
				const isSelected = position === index && field.text === '';
				return <Styled key={directory}>{isSelected ? selectionBar(fit(line('❯ ', label), width)) : truncate(line('  ', label), width)}</Styled>;
			})}
			<TextField screen={screen} prompt='Path: '/>
			{completions?.text === field.text && <Styled style={styles.faint}>{truncate(line(completions.names.join('  ')), width)}</Styled>}
		</>
	);
}

/** A path that leads nowhere leaves the dialog open, with its text. */
async function accept({app, state}: Screen<State>): Promise<void> {
	const typed = state.field.text.trim();
	const chosen = typed === '' ? state.places[state.index]?.directory : resolveTypedPath(typed);
	if (chosen === undefined || !isDirectory(chosen)) {
		throw new UserError(typed === '' ? 'Choose a place, or type a path.' : `${typed} is not a directory.`, '');
	}

	app.back();
	await state.onAnswer(chosen);
}

/** Extends the text as far as the matching folders agree. In an empty field it starts from the selected place. */
function complete(screen: Screen<State>): void {
	const {field, places, index} = screen.state;
	const typed = field.text || (places[index] ? formatPath(places[index].directory) : '~') + path.sep;
	const matches = completeDirectory(typed);
	const longest = field.text === '' ? typed : matches[0] ?? typed;
	const starts = Array.from({length: longest.length + 1}, (_, length) => longest.slice(0, length));
	const shared = starts.findLast(start => matches.every(match => match.startsWith(start)))!;
	const names = matches.filter(match => match !== shared).map(match => path.basename(match) + path.sep);
	screen.set({field: createField(shared), completions: names.length > 0 ? {text: shared, names} : undefined});
}
