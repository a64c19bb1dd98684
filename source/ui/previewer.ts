import type {App} from './app.js';
import {contentOf} from './contents.js';
import {geometryOf} from './frame/geometry.js';
import {currentList, selectedRow} from './state.js';

/** Keeps the preview on the selected row. */
export class Previewer {
	private wanted = '';

	constructor(private readonly app: App) {}

	/** A promise only if there is something to load. */
	follow(): Promise<void> | undefined {
		const {state} = this.app;
		const row = selectedRow(state);
		if (!row || state.screens.length > 0 || !geometryOf(state).preview) {
			return undefined;
		}

		const terms = currentList(state).listing!.terms.map(({text, isPrefix, spellings}) => [text, isPrefix, spellings?.size]);
		const subject = row.type === 'session' ? [row.session.id, row.session.path, row.place] : [row.type === 'agent' && row.match];
		const wanted = JSON.stringify([row.key, subject, terms]);
		if (wanted === this.wanted) {
			return undefined;
		}

		this.wanted = wanted;
		return this.load(wanted);
	}

	private async load(wanted: string): Promise<void> {
		const {app} = this;
		const row = selectedRow(app.state)!;
		// What cannot be previewed says why when it is opened.
		const content = await contentOf(app, row, false).catch(() => undefined);
		const unused = wanted === this.wanted ? app.state.preview : content;
		if (unused?.kind === 'reader') {
			unused.pane.close();
		}

		if (wanted === this.wanted) {
			app.set({preview: content && {...content, key: row.key}});
		}
	}
}
