import process from 'node:process';
import {paletteFor} from '../render/text.js';
import {present} from './present.js';
import {initialState, type ChecklistItem} from './state.js';
import {Terminal, terminalSize} from './terminal.js';

/** The picker's checklist by itself. Gives the ticked keys, or nothing if the user cancels. */
export async function chooseFromChecklist(title: string, items: ChecklistItem[]): Promise<string[] | undefined> {
	let onResize: () => void = () => undefined;
	const terminal = new Terminal(() => onResize());
	const state = initialState({size: terminalSize(), isDemo: false, isExact: false, claudeDirs: [], project: ''});
	const ask = async () => {
		throw new Error('A checklist has no engine to ask.');
	};

	const {controller, outcome} = await present(state, {terminal, palette: paletteFor(process.stdout), ask, passedOn: [], hasList: false});
	onResize = () => controller.app.set({size: terminalSize()});
	onResize();
	try {
		const answer = controller.app.checklist(title, items);
		terminal.listen(controller.press);
		return await Promise.race([answer, outcome.then(() => undefined)]);
	} finally {
		controller.app.host.finish({kind: 'quit'});
		terminal.close();
	}
}
