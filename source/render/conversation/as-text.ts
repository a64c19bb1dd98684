// What `show` prints by default: the reader's own rendering, from start to end.
import type {Session} from '../../catalog/session.js';
import {wrapText} from '../layout.js';
import {styles, type Line} from '../text.js';
import type {Item} from '../../transcript/item.js';
import {glanceLines} from './glance.js';
import {drawItem} from './item.js';
import {withLibraries} from './libraries.js';
import type {Look} from './look.js';

const glanceWidth = 400;

export async function * asText(session: Session, items: Iterable<Item>, look: Look, showsTools: boolean): AsyncGenerator<Line> {
	const width = Math.min(look.width, glanceWidth);
	yield * wrapText(session.title, width, styles.strong);
	yield * glanceLines(session, width, look.now);
	yield [];
	let previous: Item | undefined;
	for (const item of items) {
		const before = previous;
		const isOpen = showsTools || item.kind === 'thinking';
		const {lines} = await withLibraries(() => drawItem(item, before, isOpen, look));
		yield * lines;
		previous = item;
	}
}
