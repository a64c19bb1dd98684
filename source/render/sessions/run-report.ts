// What headless runs cost and how they ended. The dollars are only those that Claude Code recorded.
import {plural} from '../../basics/wording.js';
import type {FleetSession} from '../../fleet/types.js';
import {wrap} from '../text/layout.js';
import {
	dotted, line, span, styles, type Line,
} from '../text/line.js';

/** A run's own cost, or `?` if none is recorded. `$1.20+` means that the cost of its latest process is not in it yet. */
export function costText(session: FleetSession): string {
	return session.cost === undefined ? '?' : `${dollars(ownCost(session))}${isFullyCounted(session) ? '' : '+'}`;
}

/** The lines that close a list of runs. */
export function runReportLines(runs: FleetSession[], width: number): Line[] {
	const count = (isCounted: (run: FleetSession) => unknown) => runs.filter(run => isCounted(run)).length;
	const failed = count(({ending}) => ending === 'failed');
	const cutOff = count(({ending, process}) => ending === 'cut-off' && !process);
	const denied = count(({denied}) => denied);
	const withIncompleteCost = count(run => !isFullyCounted(run));
	const forksWithUnknownShare = count(({forkOf, cost, inheritedCost}) => forkOf !== undefined && cost !== undefined && inheritedCost === undefined);
	const total = dollars(runs.reduce((sum, run) => sum + ownCost(run), 0));
	return [
		[],
		dotted(
			plural(runs.length, 'run'),
			failed > 0 && span(`${failed} failed`, styles.bad),
			cutOff > 0 && span(`${cutOff} cut off`, styles.bad),
			denied > 0 && span(`${denied} with calls denied`, styles.warning),
			span(`${withIncompleteCost > 0 ? 'at least ' : ''}${total} in total`, styles.strong),
		),
		...withIncompleteCost > 0 ? [line(span(`The total is incomplete: Claude Code has not recorded the whole cost of ${plural(withIncompleteCost, 'run')}.`, styles.faint))] : [],
		...forksWithUnknownShare > 0 ? [line(span(`It may be too high: what ${plural(forksWithUnknownShare, 'fork')} inherited is not known.`, styles.faint))] : [],
	].flatMap(row => wrap(row, width));
}

/** The cost of the session itself. A fork's recorded cost includes what its parent had spent before the fork. */
function ownCost({cost = 0, inheritedCost = 0}: FleetSession): number {
	return Math.max(0, cost - inheritedCost);
}

/** Claude Code records the cost when it exits, so the cost of a process that is running or was killed is missing. */
function isFullyCounted({cost, exitedCleanly, isPartial, process}: FleetSession): boolean {
	return cost !== undefined && exitedCleanly && !isPartial && !process;
}

function dollars(amount: number): string {
	return amount > 0 && amount < 0.005 ? '<$0.01' : `$${amount.toFixed(2)}`;
}
