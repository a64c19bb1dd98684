// Rows that stand for others: a job's runs, a team, and the empty memories.
import type {ListRow} from '../../engine/protocol.js';
import type {Screen} from '../app.js';
import {currentListing, selectedIndex, withSelection, type ListState} from './state.js';

export function isCollapsed(row: ListRow | undefined): boolean {
	const group = row?.type === 'session' ? row.fold ?? row.team : row?.type === 'agent' && row.fold;
	return group ? !group.isOpen : false;
}

/** Expands or collapses the selected group, or the one that the selected row is in. */
export function setFold(list: Screen<ListState>, isOpen: boolean): void {
	const {state} = list;
	const rows = currentListing(state)?.rows ?? [];
	const index = rows.slice(0, selectedIndex(state) + 1).findLastIndex(({isInFold}) => !isInFold);
	const row = rows[index];
	if (row && (('fold' in row && row.fold !== undefined) || ('team' in row && row.team !== undefined))) {
		const others = state.openFolds.filter(key => key !== row.key);
		list.set(isOpen ? {openFolds: [...others, row.key]} : {openFolds: others, ...withSelection(state, index)});
	}
}
