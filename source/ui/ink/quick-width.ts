// Stands in for string-width inside Ink's bundle. Ink measures every line of every frame, and this is many times quicker.
import {withoutEscapes} from '../../basics/escapes.js';
import {textWidth} from '../../render/width.js';

export default function stringWidth(text: string): number {
	return textWidth(withoutEscapes(text));
}
