// The keys of the screen that it was opened from. Enter runs one, so every action is in reach whatever keys a terminal keeps for itself.
import {fit, indent, lineWidth, wrap, wrapText} from '../../render/text/layout.js';
import {heading} from '../../render/memory/page.js';
import {dotted, line, span, styles, type Line} from '../../render/text/line.js';
import {filterTable} from '../../search/filters/table.js';
import {findingKeys, scrolling, scrollingKeys, type Scrolling} from '../actions/scrolling.js';
import type {Binding, Screen, ScreenProps, View} from '../app.js';
import {Scroller, ScrollStatus} from '../components/scroller.js';
import {Rule, Styled} from '../components/text.js';
import {boundKeys, keySections} from '../keys.js';
import {Page} from '../reader/page.js';

/** `target` is the action's name. */
type Row = {line: Line; target?: string; binding?: Binding<any>};

type State = Scrolling<Page<Row>> & {subject: Screen};

declare module '../app.js' {
	interface Requests {help: {screen: Screen}}
}

const queryHelp: Array<[example: string, meaning: string]> = [
	['webhook retry', 'Words from anywhere in a session. Typos and other forms of a word are fine'],
	['"exact phrase"  -word', 'Only sessions with the phrase; only sessions without the word'],
	...Object.values(filterTable).map(({example, help}): [string, string] => [example, help]),
	['-branch:main', 'A minus in front of a filter excludes what it matches'],
];

const runKey: Binding<State> = {
	action: 'accept',
	keys: ['enter'],
	description: 'Run the selected action',
	hint: ({state}) => state.shown.selected?.binding && 'run this action',
	async run({app, state: {subject, shown}}) {
		const binding = shown.selected?.binding;
		app.back();
		if (binding?.when?.(subject) === false) {
			app.say('That does not apply to what is selected.', true);
		} else if (binding && binding.action !== 'help') {
			await binding.run(subject, {name: ''});
		}
	},
};

export const help: View<{screen: Screen}, State> = {
	title: 'The help',
	keys: {Help: [runKey, ...findingKeys], Moving: scrollingKeys},
	open: ({screen}, {size}) => ({...scrolling(new Page(width => helpRows(screen, width), {hasCursor: true}), size), subject: screen}),
	Component: Help,
};

function Help({screen}: ScreenProps<State>) {
	return (
		<>
			<Styled>{dotted(span('Keys', styles.strong), span(screen.state.subject.view.title, styles.faint))}</Styled>
			<Rule/>
			<Scroller screen={screen}/>
			<ScrollStatus screen={screen}/>
		</>
	);
}

function helpRows({app, view}: Screen, width: number): Row[] {
	const sections = keySections(view).map(([title, bindings]) => ({
		title,
		rows: bindings.flatMap(binding => {
			const inMenu = view === app.host.views.list && binding.menu ? [`menu ${binding.menu.letter}`] : [];
			const keys = dotted(...[...boundKeys(binding, view, app.host.keys), ...inMenu].map(key => span(key, styles.accent)));
			return entry(keys, binding.description, width).map((line, index): Row => index === 0 ? {line, target: binding.action, binding} : {line});
		}),
	}));
	if (view === app.host.views.list) {
		const rows = queryHelp.flatMap(([example, meaning]) => entry(line(span(example, styles.accent)), meaning, width)).map(line => ({line}));
		sections.splice(3, 0, {title: 'Searching', rows});
	}

	return sections.flatMap(({title, rows}) => [{line: []}, {line: heading(title, [], width)}, ...rows]).slice(1);
}

/** Keys that are too wide for their column go above what they do. */
function entry(keys: Line, text: string, width: number): Line[] {
	const left = Math.min(30, Math.floor(width / 3));
	const isBeside = lineWidth(keys) <= left;
	return [...isBeside ? [] : wrap(keys, width), ...indent(wrapText(text, width - left - 2), line(fit(isBeside ? keys : [], left), '  '))];
}
