// Makes a binding that acts on one kind of row, and is listed in the row's menu.
import type {ListRow} from '../../engine/protocol.js';
import type {App, Binding} from '../app.js';
import {selectedRow, type ListState} from './state.js';

type RowOfType<Type> = Extract<ListRow, {type: Type}>;

type RowAction<Row> = Pick<Binding<ListState>, 'action' | 'description' | 'hint'> & Required<Pick<Binding<ListState>, 'menu'>> & {
	/** Most have none, and are reached through the menu unless the user binds one. */
	keys?: string[];
	when?: (row: Row) => boolean;
	run: (app: App, row: Row) => void | Promise<void>;
};

/** A row that stands for a group, such as the runs of one job, takes no such action. */
export function rowAction<Type extends ListRow['type']>(type: Type, {keys = [], when, run, ...binding}: RowAction<RowOfType<Type>>): Binding<ListState> {
	return {
		...binding,
		keys,
		when({state}) {
			const row = selectedRow(state);
			return row?.type === type && !('fold' in row && row.fold) && (when?.(row as RowOfType<Type>) ?? true);
		},
		run: async ({app, state}) => run(app, selectedRow(state) as RowOfType<Type>),
	};
}
