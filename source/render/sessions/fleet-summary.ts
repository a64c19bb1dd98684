import type {FleetCounts} from '../../fleet/status/counts.js';
import {dotted, span, styles, type Line} from '../text/line.js';

export function needsYouText(count: number): string {
	return `${count} ${count === 1 ? 'needs' : 'need'} you`;
}

/** `2 need you · 5 running`, leaving out what is zero. */
export function fleetSummary({needsYou, running, interrupted}: FleetCounts): Line {
	return dotted(
		needsYou > 0 && span(needsYouText(needsYou), styles.attention),
		running > 0 && span(`${running} running`, styles.good),
		interrupted > 0 && span(`${interrupted} interrupted`, styles.warning),
	);
}
