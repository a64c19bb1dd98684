// A search from a transcript takes in the whole session, so the next match may be on another screen.
import type {Binding, Screen} from '../app.js';
import {keyFor} from '../keys.js';
import type {Sought} from '../reader/pane.js';
import type {Match} from '../reader/scan.js';
import type {Reading} from '../reader/state.js';
import {haystacksOf, type Haystack} from '../reader/stretches.js';
import {findingKeys, findNext, move, type Scrolling} from './scrolling.js';

const actions: Record<string, Binding<Reading>['run']> = {
	nextMatch: screen => findInSession(screen, 1),
	previousMatch: screen => findInSession(screen, -1),
	search: async screen => screen.app.open({view: 'find', within: screen as Screen as Screen<Scrolling>, onAccept: () => findInSession(screen, 1)}),
};

export const sessionFindingKeys: Array<Binding<Reading>> = findingKeys.map(binding => ({...binding, run: actions[binding.action]!}));

function findInSession(screen: Screen<Reading>, direction: 1 | -1): void {
	const {sought, missed} = screen.state;
	if (!sought) {
		findNext(screen, direction);
		return;
	}

	let haystacks: Haystack[] = [];
	move(screen, async pane => {
		const outcome = await pane.findNext(direction, async () => {
			haystacks = await haystacksFor(screen, sought, missed === sought.words);
			return haystacks;
		});
		if (typeof outcome === 'object') {
			await goTo(screen, outcome);
		} else if (outcome === 'none' && haystacks.some(({ranges}) => ranges)) {
			screen.set({missed: sought.words});
			const again = `Press ${keyFor(screen, 'nextMatch')} to look inside words and in thinking too, which takes longer.`;
			screen.app.say(`No match for “${sought.words}” in the index. ${again}`, true);
		} else if (outcome === 'none') {
			screen.app.say(`No match for “${sought.words}” here.`, true);
		}
	});
}

async function haystacksFor({app, state: {session, run, pane}}: Screen<Reading>, sought: Sought, isThorough: boolean): Promise<Haystack[]> {
	const texts = sought.isPhrase ? [sought.words] : sought.words.split(' ');
	// Where the index cannot be asked, reading everything still gives the answer.
	const answers = await Promise.all(texts.map(async text => app.host.ask('stretchesHolding', session, text).catch(() => undefined)));
	return haystacksOf(run ? session.path! : pane.path, pane.path, answers, isThorough)
		.map(haystack => haystack.path === session.path ? {...haystack, summary: session} : haystack);
}

/** However many runs a search passes through, one step back leads to where it began. */
async function goTo(screen: Screen<Reading>, {path, key}: Match): Promise<void> {
	const {app, state: {session, sought, missed, foundFrom: origin = screen}} = screen;
	const isBack = origin.state.pane.path === path;
	const found: Screen<Reading> = isBack ? origin : await app.load({view: 'reader', session, path, start: key, sought});
	const {screens} = app.state;
	if (screens.at(-1) !== screen) {
		return;
	}

	found.set({sought, missed, ...!isBack && {foundFrom: origin}});
	if (isBack) {
		move(origin, pane => pane.openAt(key, sought?.highlighter));
	}

	app.set({screens: [...screens.slice(0, screens.indexOf(origin) + 1), ...isBack ? [] : [found]]});
}
