import {blank, truncate} from '../../render/text/layout.js';
import {line, span, styles} from '../../render/text/line.js';
import type {ScreenProps} from '../app.js';
import {layOutHints} from '../hints.js';
import {useStore} from '../hooks/use-store.js';
import {footerHints} from '../keys.js';
import {Styled} from './text.js';

/** What the keys would do just now, or what the last one did. */
export function Footer({screen}: ScreenProps<unknown>) {
	const {message, size} = useStore(screen.app);
	useStore(screen);
	if (message) {
		const text = line(message.isError ? '✗ ' : span('✓ ', styles.good), message.text);
		return <Styled wrap='wrap' style={message.isError ? styles.bad : undefined}>{truncate(text, (size.width - 12) * 3)}</Styled>;
	}

	const hints = layOutHints(screen, footerHints(screen));
	const parts = hints.flatMap(({key, text, start}, index) =>
		line(blank(start - (hints[index - 1]?.end ?? start)), span(key, styles.key), span(` ${text}`, styles.faint)));
	return <Styled>{parts}</Styled>;
}
