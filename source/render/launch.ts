import type {Launch} from '../fleet/launch.js';
import {shellWords} from '../fleet/shell.js';
import {
	line, span, styles, type Line,
} from './text.js';

/** The recorded flags that a launch repeats, and those it does not. */
export function replayLines({replayed, withheld}: Launch): Line[] {
	return [
		replayed.length > 0 && line(span('Replaying ', styles.faint), shellWords(replayed)),
		withheld.length > 0 && line(span('Not replayed: ', styles.warning), withheld.join(', '), span('. To have it again, pass it after --', styles.faint)),
	].filter(row => row !== false);
}
