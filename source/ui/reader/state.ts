import type {FleetSession} from '../../fleet/types.js';
import type {Summary} from '../../transcript/summary.js';
import type {Scrolling} from '../actions/scrolling.js';
import type {Screen} from '../app.js';
import type {Reader} from './reader.js';
import type {RunReference} from './run.js';

/** The state of a screen that shows a transcript. */
export type ReaderState = Scrolling<Reader> & {
	session: FleetSession;
	run?: RunReference & {summary?: Summary};
	/** The screen below, if a search led here from it. */
	foundFrom?: Screen<ReaderState>;
	/** The words that were last looked for with the index. `isThorough` is set once that is not enough, and every byte is then read. */
	indexed?: {words: string; isThorough?: true};
};
