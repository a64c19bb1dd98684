import {formatTime} from '../text/format.js';
import {wrapText} from '../text/layout.js';
import {line, span, styles, type Line} from '../text/line.js';

const longestPrompt = 4000;

const explanation = [
	'Claude Code has deleted this transcript, as it does after cleanupPeriodDays (30 by default), so it cannot be resumed.',
	'What you typed is left, from its history. Pin a session to keep it.',
].join(' ');

export function expiredLines(prompts: Array<{text: string; timestamp: number}>, {width, now}: {width: number; now: number}): Line[] {
	return [
		...wrapText(explanation, width, styles.faint),
		...prompts.flatMap(({text, timestamp}) => [
			[],
			line(span('You', styles.selected), span(`  ${formatTime(timestamp, now)}`, styles.faint)),
			...wrapText(text.length > longestPrompt ? `${text.slice(0, longestPrompt)}…` : text, width),
		]),
	];
}
