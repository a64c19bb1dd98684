// Replaces string-width, with a cache, inside Ink's bundle. Ink measures every line of every frame, and most were in the last one too.
import {withoutEscapes} from '../../basics/escapes.js';
import {getOrAdd} from '../../basics/maps.js';
import {textWidth} from '../../render/text/width.js';

const widths = new Map<string, number>();
const maxCacheSize = 2000;

export default function stringWidth(text: string): number {
	if (widths.size > maxCacheSize) {
		widths.clear();
	}

	return getOrAdd(widths, text, () => textWidth(withoutEscapes(text)));
}
