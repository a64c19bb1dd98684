// The reader and pages, which move and search with the same keys.
import {UserError} from '../../basics/errors.js';
import {plural} from '../../render/format.js';
import type {Target} from '../../render/memory/page.js';
import {highlighterFor} from '../../search/matcher.js';
import {termOf} from '../../search/query.js';
import type {App} from '../app.js';
import {openPage, openTranscript} from '../contents.js';
import {fieldOf} from '../field.js';
import type {Page} from '../page.js';
import {withTopScreen, type Content, type Screen, type Sought, type Transcript} from '../state.js';
import {edit} from './editor.js';
import type {Handler, Handlers} from './handlers.js';
import {sessionHandlers} from './launch.js';

const wheelLines = 3;

// Terminals drop a longer OSC 52 without a word.
const longestCopyBytes = 74_000;

const shared: Handlers = {
	down: withPane(pane => pane.moveCursor(1)),
	up: withPane(pane => pane.moveCursor(-1)),
	pageDown: withPane(pane => pane.page(1)),
	pageUp: withPane(pane => pane.page(-1)),
	halfDown: withPane(pane => pane.page(0.5)),
	halfUp: withPane(pane => pane.page(-0.5)),
	scrollDown: async (app, key) => withPane(pane => pane.scroll(key.row === undefined ? 1 : wheelLines))(app, key),
	scrollUp: async (app, key) => withPane(pane => pane.scroll(key.row === undefined ? -1 : -wheelLines))(app, key),
	toStart: withPane(pane => pane.toStart()),
	toEnd: withPane(pane => pane.toEnd()),
	search: app => app.set(withTopScreen(app.state, {finding: fieldOf('')})),
	nextMatch: app => find(app, 1),
	previousMatch: app => find(app, -1),
};

export const readerHandlers: Handlers = {
	...shared,
	...sessionHandlers,
	nextPrompt: withReader(async ({pane}) => pane.toPrompt(1)),
	previousPrompt: withReader(async ({pane}) => pane.toPrompt(-1)),
	toggleTools: withReader(({pane}) => pane.toggleTools()),
	toggleThinking: withReader(({pane}) => pane.toggleThinking()),
	back(app) {
		const {pane} = top(app) as Transcript;
		if (pane.isSearching) {
			pane.stopSearching();
		} else {
			app.pop();
		}
	},
	async expand(app, key) {
		const {pane} = top(app) as Transcript;
		if (pane.selectedRun()) {
			await readerHandlers.read!(app, key);
		} else {
			pane.expand();
		}
	},
	fold(app) {
		const {pane, run} = top(app) as Transcript;
		if (!pane.fold() && run) {
			app.pop();
		}
	},
	async read(app) {
		const {pane, session} = top(app) as Transcript;
		const run = pane.selectedRun();
		if (!run) {
			throw new UserError('There is no subagent’s run to read here.', 'Move to the call that started one.');
		}

		app.push(await openTranscript(app, session, {path: run.path, start: 0, run, hasCursor: true}));
	},
	copyMessage(app) {
		const text = (top(app) as Transcript).pane.selectedText();
		if (text === undefined || Buffer.byteLength(text) > longestCopyBytes) {
			throw text === undefined ? new UserError('There is nothing to copy here.', '') : new UserError('That is too long for a terminal to copy.', '`ccmuster show --tools` prints it.');
		}

		app.host.terminal.copy(text);
		app.say(`Copied ${plural(text.split('\n').length, 'line')}.`);
	},
};

export const pageHandlers: Handlers = {
	...shared,
	accept: async app => follow(app, pageOf(app).selected?.target),
	expand: async app => follow(app, pageOf(app).selected?.target),
	fold: app => app.pop(),
	back: app => app.pop(),
	async read(app) {
		const {write} = pageOf(app);
		if (!write) {
			throw new UserError('No transcript shows this being written.', '');
		}

		await follow(app, write);
	},
	edit: async app => edit(app, pageOf(app).file),
};

/** The field of `/`. */
export const findingHandlers: Handlers = {
	accept(app) {
		const {finding, sought} = top(app);
		closeField(app, soughtAs(finding!.text) ?? sought);
		find(app, 1);
	},
	back: app => closeField(app, top(app).sought),
};

/** What is typed after `/` is sought as it stands, as in less, though without regard to case or accents. */
export function soughtAs(text: string): Sought | undefined {
	const term = {...termOf(text), isAnywhere: true};
	return term.text === '' ? undefined : {words: text.trim(), highlighter: highlighterFor([term])};
}

function closeField(app: App, sought: Sought | undefined): void {
	app.set(withTopScreen(app.state, {finding: undefined, sought}));
	top(app).pane.search(sought?.highlighter);
}

// Not awaited: in a large file it takes a while, and keys must be able to stop it.
function find(app: App, direction: 1 | -1): void {
	const {pane, sought} = top(app);
	if (!sought) {
		throw new UserError('Nothing has been searched for yet.', 'Press / and type.');
	}

	void pane.findNext(direction).then(outcome => {
		if (outcome === 'none') {
			app.say(`No match for “${sought.words}” here.`, true);
		}
	});
}

async function follow(app: App, target: Target | undefined): Promise<void> {
	if (target?.kind === 'file') {
		const {request} = pageOf(app);
		app.push(await openPage(app, {kind: 'file', key: request && 'key' in request ? request.key : undefined, path: target.path}, {startLine: target.line, hasCursor: true}));
	} else if (target) {
		const session = await app.host.ask('session', target.sessionId);
		if (session?.path === undefined) {
			throw new UserError('That session’s transcript is gone.', '');
		}

		app.push(await openTranscript(app, session, {path: target.path, start: target.start ?? 0, hasCursor: true}));
	}
}

function top(app: App): Extract<Screen, Content> {
	return app.state.screens.at(-1) as Extract<Screen, Content>;
}

function pageOf(app: App): Page {
	return top(app).pane as Page;
}

function withPane(act: (pane: Content['pane']) => unknown): Handler {
	return app => {
		act(top(app).pane);
	};
}

function withReader(act: (transcript: Transcript) => unknown): Handler {
	return app => {
		act(top(app) as Transcript);
	};
}
