// A search from a transcript takes in the whole session, so the next match may be on another screen.
import type {Binding, Screen} from '../app.js';
import {keyFor} from '../keys.js';
import type {FindQuery} from '../reader/pane.js';
import type {TranscriptMatch} from '../reader/scan.js';
import type {ReaderState} from '../reader/state.js';
import {listSearchedFiles, type SearchedFile} from '../reader/search-ranges.js';
import {findingKeys, findNext, move, type Scrolling} from './scrolling.js';

const actions: Record<string, Binding<ReaderState>['run']> = {
	nextMatch: screen => findInSession(screen, 1),
	previousMatch: screen => findInSession(screen, -1),
	search: async screen => screen.app.open({view: 'find', within: screen as Screen as Screen<Scrolling>, onAccept: () => search(screen)}),
};

export const sessionFindingKeys: Array<Binding<ReaderState>> = findingKeys.map(binding => ({...binding, run: actions[binding.action]!}));

/** Starts a search. Searching for the same text again reads the parts that the index skipped. */
function search(screen: Screen<ReaderState>): void {
	const {sought, indexed} = screen.state;
	screen.set({indexed: indexed && indexed.words === sought?.words ? {...indexed, isThorough: true} : undefined});
	findInSession(screen, 1);
}

function findInSession(screen: Screen<ReaderState>, direction: 1 | -1): void {
	const {sought, indexed} = screen.state;
	if (!sought) {
		findNext(screen, direction);
		return;
	}

	const {words} = sought;
	let files: SearchedFile[] = [];
	move(screen, async pane => {
		const outcome = await pane.findNext(direction, async () => {
			files = await loadSearchedFiles(screen, sought, indexed?.isThorough ?? false);
			return files;
		});
		const usedIndex = files.some(({ranges}) => ranges);
		const more = 'to look inside words and in thinking too, which takes longer.';
		if (outcome === 'none' && usedIndex) {
			screen.set({indexed: {words, isThorough: true}});
			screen.app.say(`No match for “${words}” in the index. Press ${keyFor(screen, 'nextMatch')} ${more}`, true);
		} else if (outcome === 'none') {
			screen.app.say(`No match for “${words}” here.`, true);
		} else if (outcome !== 'cancelled' && usedIndex && !indexed) {
			screen.set({indexed: {words}});
			screen.app.say(`This session is large, so its index was searched. Press ${keyFor(screen, 'search')} and enter ${more}`);
		}

		if (typeof outcome === 'object') {
			await goTo(screen, outcome);
		}
	});
}

async function loadSearchedFiles({app, state: {session, run, pane}}: Screen<ReaderState>, sought: FindQuery, isThorough: boolean): Promise<SearchedFile[]> {
	const texts = sought.isPhrase ? [sought.words] : sought.words.split(' ');
	// Where the index cannot be asked, reading everything still gives the answer.
	const answers = await Promise.all(texts.map(async text => app.host.ask('findMatchRanges', session, text).catch(() => undefined)));
	return listSearchedFiles(run ? session.path! : pane.path, pane.path, answers, isThorough)
		.map(file => file.path === session.path ? {...file, summary: session} : file);
}

/** Shows a match in another transcript. However many runs a search passes through, one step back leads to where it began. */
async function goTo(screen: Screen<ReaderState>, {path, key}: TranscriptMatch): Promise<void> {
	const {app, state: {session, sought, indexed, foundFrom: origin = screen}} = screen;
	const isBack = origin.state.pane.path === path;
	const found: Screen<ReaderState> = isBack ? origin : await app.load({view: 'reader', session, path, start: key, sought});
	const {screens} = app.state;
	if (screens.at(-1) !== screen) {
		return;
	}

	found.set({sought, indexed, ...!isBack && {foundFrom: origin}});
	if (isBack) {
		move(origin, pane => pane.openAt(key, sought?.highlighter));
	}

	app.set({screens: [...screens.slice(0, screens.indexOf(origin) + 1), ...isBack ? [] : [found]]});
}
