import type {Progress} from '../../catalog/catalog.js';
import {line, span, styles, type Line} from '../text/line.js';

const barLength = 5;

export function progressLine(progress: Progress): Line {
	if (progress.kind === 'waiting') {
		return line(span('waiting for another ccmuster to finish indexing', styles.faint));
	}

	const share = Math.min(0.99, Math.max(0, progress.done / Math.max(1, progress.total)));
	const filled = Math.round(share * barLength);
	const bar = line(span('▰'.repeat(filled), styles.accent), span('▱'.repeat(barLength - filled), styles.faint));
	return line(span(`indexing ${Math.floor(share * 100)}% `, styles.faint), bar);
}
