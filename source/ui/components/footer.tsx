import {lineWidth, truncate} from '../../render/text/layout.js';
import {line, span, styles} from '../../render/text/line.js';
import type {ScreenProps} from '../app.js';
import {useStore} from '../hooks/use-store.js';
import {footerHints} from '../keys.js';
import {Styled} from './text.js';

// These stay when the hints do not all fit. The others give way from the right.
const essential = new Set(['accept', 'nextView', 'help', 'back']);

/** What the keys would do just now, or what the last one did. */
export function Footer({screen}: ScreenProps<unknown>) {
	const {message, size} = useStore(screen.app);
	useStore(screen);
	if (message) {
		const text = line(`${message.isError ? '✗' : '✓'} ${message.text}`);
		return <Styled wrap='wrap' style={message.isError ? styles.bad : styles.good}>{truncate(text, (size.width - 12) * 3)}</Styled>;
	}

	const gap = size.width < 100 ? '  ' : '   ';
	const hints = footerHints(screen).map(({action, key, text}) => ({
		rank: action === 'back' ? 2 : Number(action === 'help'),
		isEssential: essential.has(action),
		line: line(span(key, styles.key), span(` ${text}`, styles.faint)),
	}));
	let room = size.width - 2 + gap.length;
	const kept = new Set(hints.toSorted((a, b) => Number(b.isEssential) - Number(a.isEssential)).filter(hint => {
		room -= lineWidth(hint.line) + gap.length;
		return room >= 0;
	}));
	const shown = hints.filter(hint => kept.has(hint)).sort((a, b) => a.rank - b.rank);
	return <Styled>{shown.flatMap((hint, index) => line(index > 0 && gap, hint.line))}</Styled>;
}
