import {shellWords} from '../../platform/shell.js';
import type {Replay} from '../../fleet/types.js';
import {
	line, span, styles, type Line,
} from '../text/line.js';

/** The recorded flags that a launch repeats, and those it does not. */
export function replayLines({replayed, withheld, isLaunchKnown}: Replay): Line[] {
	return [
		replayed.length > 0 && line(span('Replaying ', styles.faint), shellWords(replayed)),
		withheld.length > 0 && line(span('Not replayed: ', styles.warning), withheld.join(', '), span('. To have it again, pass it after --', styles.faint)),
		// This is true of most sessions, so in the warning colour it would drown the real warnings.
		!isLaunchKnown && line(span('Launch flags unknown, so any restrictions are not replayed', styles.faint)),
	].filter(row => row !== false);
}
