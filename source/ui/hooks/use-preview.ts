import {useEffect} from 'react';
import type {Scrolling} from '../actions/scrolling.js';
import type {Screen} from '../app.js';
import {viewRequestFor} from '../list/rows.js';
import {currentListing, selectedRow, type ListState} from '../list/state.js';
import type {Size} from '../terminal/terminal.js';
import {useStore} from './use-store.js';

/** The screen that previews the selected row. The last one stays until the next has loaded, so that nothing flickers. */
export function usePreview(list: Screen<ListState>, size: Size): Screen | undefined {
	const state = useStore(list);
	const row = selectedRow(state)!;
	const terms = currentListing(state)!.terms.map(({text, isPrefix, spellings}) => [text, isPrefix, spellings?.size]);
	const place = row.type === 'session' ? [row.session.id, row.session.path, row.place] : (row.type === 'change' ? row.change : row.type === 'agent' && row.match);
	const subject = JSON.stringify([row.key, place, terms]);
	useEffect(() => {
		let isWanted = subject !== state.preview?.subject;
		// The last preview's pane is the best guess at the room that the next will get, and a right guess saves a frame.
		const room = (state.preview?.screen?.state as Partial<Scrolling> | undefined)?.size ?? size;
		// Loading reads files, so it waits until this frame is on screen. What cannot be previewed says why when it is opened.
		setImmediate(async () => {
			const screen = isWanted ? await list.app.load(viewRequestFor(row, state), room).catch(() => undefined) : undefined;
			if (isWanted) {
				list.set({preview: {subject, screen}});
			}
		});
		return () => {
			isWanted = false;
		};
	}, [subject]);
	return state.preview?.screen;
}
