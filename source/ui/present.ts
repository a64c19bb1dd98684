// Everything that loads after the first frame: Ink, the actions and the reader.
import type {Palette} from '../render/text.js';
import type {Host, Outcome} from './app.js';
import {Controller} from './controller.js';
import {cursorOf} from './frame/cursor.js';
import type {State} from './state.js';
import type {Terminal} from './terminal.js';

export type Stage = Pick<Host, 'ask' | 'passedOn'> & {terminal: Terminal; palette: Palette; hasList: boolean};

/** Draws and answers keys until there is an outcome. */
export async function present(state: State, {terminal, palette, hasList, ...host}: Stage): Promise<{controller: Controller; outcome: Promise<Outcome>}> {
	const {mount, prepareYoga} = await import('./components/mount.js');
	await prepareYoga();
	let controller: Controller;
	const outcome = new Promise<Outcome>((resolve, reject) => {
		const end = <Value>(settle: (value: Value) => void) => (value: Value) => {
			// At once, so that not one more key is taken from whatever runs next.
			terminal.listen(undefined);
			controller.stop();
			ink.unmount();
			settle(value);
		};

		const ink = mount(state, palette, end(reject));
		const draw = (state: State) => terminal.paint(ink.draw(state), cursorOf(state));
		controller = new Controller(state, {...host, terminal, draw, finish: end(resolve), fail: end(reject)}, hasList);
	});
	return {controller: controller!, outcome};
}
