import {useEffect} from 'react';
import type {ListRow} from '../../engine/protocol.js';
import type {Scrolling} from '../actions/scrolling.js';
import type {Screen} from '../app.js';
import {viewRequestFor} from '../list/rows.js';
import {currentListing, selectedRow, type ListState} from '../list/state.js';
import type {Size} from '../terminal/terminal.js';
import {useStore} from './use-store.js';

// A preview usually loads within this time, and then replaces the last one with no blank frame between them. It is too short to read anything.
const graceMilliseconds = 50;

/** The screen that previews the selected row. */
export function usePreview(list: Screen<ListState>, size: Size): Screen | undefined {
	const state = useStore(list);
	const row = selectedRow(state)!;
	const terms = currentListing(state)!.terms.map(({text, isPrefix, spellings}) => [text, isPrefix, spellings?.size]);
	const subject = JSON.stringify([row.key, getPlace(row), terms]);
	useEffect(() => {
		if (subject === state.preview?.subject) {
			return undefined;
		}

		let isWanted = true;
		// The last preview's pane is the best guess at the room that the next will get, and a right guess saves a frame.
		const room = (state.preview?.screen?.state as Partial<Scrolling> | undefined)?.size ?? size;
		// Loading reads files, so it waits until this frame is on screen. What cannot be previewed says why when it is opened.
		setImmediate(async () => {
			const screen = isWanted ? await list.app.load(viewRequestFor(row, state), room).catch(() => undefined) : undefined;
			if (isWanted) {
				list.set({preview: {subject, rowKey: row.key, screen}});
			}
		});
		return () => {
			isWanted = false;
		};
	}, [subject]);

	const isOfAnotherRow = state.preview !== undefined && state.preview.rowKey !== row.key;
	useEffect(() => {
		const clear = () => list.state.preview?.rowKey !== selectedRow(list.state)?.key && list.set({preview: undefined});
		const timer = isOfAnotherRow ? setTimeout(clear, graceMilliseconds) : undefined;
		return () => clearTimeout(timer);
	}, [list, isOfAnotherRow]);
	return state.preview?.screen;
}

/** Where in its session or note a row's preview opens. */
function getPlace(row: ListRow): unknown {
	if (row.type === 'session') {
		return [row.session.id, row.session.path, row.place];
	}

	return row.type === 'change' ? row.change : row.type === 'agent' && row.match;
}
