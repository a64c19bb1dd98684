// Works around Ink 6. In debug mode it hands over each whole frame at once, with no erasing, throttling or check
// for CI, and the terminal's owner paints it. Left to itself it would clear the scrollback at full height.
import process from 'node:process';
import {Writable} from 'node:stream';
import {render} from 'ink';
import type {Config} from '../../config/config.js';
import {printable} from '../../render/text/line.js';
import {App, type ViewRequest, type Host, type PickerOutcome} from '../app.js';
import {Root} from '../components/root.js';
import {reboundKeys} from '../keys.js';
import {terminalSize, type Terminal} from '../terminal/terminal.js';
import {views} from '../views/index.js';
import {prepareYoga} from './yoga.js';

type Options = Pick<Host, 'profiles' | 'ask' | 'palette' | 'passedOn' | 'isDemo'> & {
	terminal: Terminal;
	keys: Config['keys'];
	actWhileOpen?: (outcome: PickerOutcome, app: App) => Promise<void>;
	/** Called just before the first frame. */
	onStart?: (app: App) => void;
};

/** Shows a screen, and answers keys until there is an outcome. */
export async function mount(first: ViewRequest, {terminal, keys, actWhileOpen, onStart, ...host}: Options): Promise<PickerOutcome> {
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
	await Promise.all([prepareYoga(), app.open(first)]);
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
	try {
		return await Promise.race([outcome, ink.waitUntilExit().then(async () => outcome)]);
	} finally {
		process.stdout.off('resize', resize);
		ink.unmount();
		if (process.env.CCMUSTER_DEBUG) {
			terminal.release();
			process.stderr.write([...app.stacks].map(stack => `${printable(stack)}\n`).join(''));
		}
	}
}
