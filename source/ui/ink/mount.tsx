// Works around Ink 6. In debug mode it hands over each whole frame at once, with no erasing, throttling or check
// for CI, and the terminal's owner paints it. Left to itself it would clear the scrollback at full height.
import process from 'node:process';
import {Writable} from 'node:stream';
import {setImmediate as nextTurn} from 'node:timers/promises';
import {render} from 'ink';
import type {Config} from '../../config/config.js';
import {printable} from '../../render/text/line.js';
import {App, type ViewRequest, type Host, type PickerOutcome} from '../app.js';
import {Root} from '../components/root.js';
import {press, reboundKeys} from '../keys.js';
import {readKeys} from '../terminal/keyboard.js';
import {terminalSize, type Terminal} from '../terminal/terminal.js';
import {views} from '../views/index.js';
import {prepareYoga} from './yoga.js';

type Options = Pick<Host, 'profiles' | 'ask' | 'palette' | 'passedOn' | 'isDemo'> & {
	terminal: Terminal;
	keys: Config['keys'];
	actWhileOpen?: (outcome: PickerOutcome, app: App) => Promise<void>;
	/** Called just before the first frame. */
	onStart?: (app: App) => void;
	/** Called with what was typed while Ink loaded in the screen's state, well before Ink can draw it. */
	onTypedAhead?: (app: App) => void;
};

/** Shows a screen, and answers keys until there is an outcome. */
export async function mount(first: ViewRequest, {terminal, keys, actWhileOpen, onStart, onTypedAhead, ...host}: Options): Promise<PickerOutcome> {
	let resolveOutcome: (outcome: PickerOutcome) => void;
	const outcome = new Promise<PickerOutcome>(resolve => {
		resolveOutcome = resolve;
	});
	const finish = (result: PickerOutcome) => {
		if (actWhileOpen && result.kind !== 'quit' && result.kind !== 'demo') {
			app.launching = actWhileOpen(result, app).catch(app.report).finally(() => {
				app.launching = undefined;
			});
			return;
		}

		// Stop reading at once, so that keys typed ahead reach the program that runs next.
		terminal.release();
		resolveOutcome(result);
	};

	const app: App = new App({...host, views, terminal, finish, keys: reboundKeys(keys, views)}, terminalSize());
	const yoga = prepareYoga();
	await app.open(first);
	const keyboard = await readKeysAhead(app, terminal, onTypedAhead);
	await yoga;
	onStart?.(app);

	const stdout = new Writable({
		decodeStrings: false,
		write(frame: string, _, done) {
			terminal.paintSoon(frame);
			done();
		},
	});
	Object.defineProperty(stdout, 'columns', {get: () => app.state.size.width});
	const resize = () => {
		app.set({size: terminalSize()});
		terminal.repaint();
	};

	process.stdout.on('resize', resize);
	app.set({size: terminalSize()});
	const streams = {stdout, stdin: terminal.input} as unknown as {stdout: NodeJS.WriteStream; stdin: NodeJS.ReadStream};
	const ink = render(<Root app={app}/>, {...streams, debug: true, exitOnCtrlC: false, patchConsole: false, isScreenReaderEnabled: false});
	keyboard.start();
	try {
		return await Promise.race([outcome, ink.waitUntilExit().then(async () => outcome)]);
	} finally {
		process.stdout.off('resize', resize);
		keyboard.stop();
		ink.unmount();
		if (process.env.CCMUSTER_DEBUG) {
			terminal.release();
			process.stderr.write([...app.stacks].map(stack => `${printable(stack)}\n`).join(''));
		}
	}
}

/**
Takes the text that was typed ahead at once. Any other key waits for `start`, since it may need the screen to have been drawn.
Ink's useInput runs keys together, and would read on past the Enter that hands over.
*/
async function readKeysAhead(app: App, {input}: Terminal, onTyped: Options['onTypedAhead']): Promise<{start: () => void; stop: () => void}> {
	let [isStarted, hasTyped] = [false, false];
	let pressHeldKey: (() => void) | undefined;
	// eslint-disable-next-line @typescript-eslint/promise-function-async -- Only a key that has to wait may give a promise.
	const stop = readKeys(input, key => {
		if (isStarted || (onTyped && key.text !== undefined && key.name !== '?')) {
			hasTyped = true;
			return press(app, key);
		}

		return new Promise(resolve => {
			pressHeldKey = () => resolve(press(app, key));
		});
	});
	// Node polls the terminal once between two turns of the event loop.
	await nextTurn();
	await nextTurn();
	if (hasTyped) {
		onTyped?.(app);
	}

	const start = () => {
		isStarted = true;
		pressHeldKey?.();
	};

	return {start, stop};
}
