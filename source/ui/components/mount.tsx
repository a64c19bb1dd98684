// Works around Ink 6. In debug mode it hands over each whole frame at once, with no erasing, throttling
// or check for CI, and the terminal's owner paints it. Left to itself it would clear the scrollback at full height.
import {Writable} from 'node:stream';
import {render} from 'ink';
import type {Palette} from '../../render/text.js';
import type {State} from '../state.js';
import {Root} from './root.js';

export {prepareYoga} from '../ink/yoga.js';

export type Mounted = {draw: (state: State) => string; unmount: () => void};

export function mount(first: State, palette: Palette, onError: (error: unknown) => void): Mounted {
	let frame = '';
	const stdout = Object.assign(new Writable({
		decodeStrings: false,
		write(chunk: string, _, done) {
			frame = chunk;
			done();
		},
	}), first.size);
	// Ink is given no input: keyboard.ts reads the terminal.
	const streams = {stdout, stdin: new Writable()} as unknown as {stdout: NodeJS.WriteStream; stdin: NodeJS.ReadStream};
	const ink = render(undefined, {...streams, debug: true, exitOnCtrlC: false, patchConsole: false, isScreenReaderEnabled: false});
	ink.waitUntilExit().catch(onError);
	return {
		draw(state) {
			Object.assign(stdout, state.size);
			ink.rerender(<Root state={state} palette={palette}/>);
			return frame;
		},
		unmount: ink.unmount,
	};
}
