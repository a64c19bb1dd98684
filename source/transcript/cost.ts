// A session's cost in dollars, as Claude Code recorded it. Each figure is a running total, and a fork's starts from its parent's.
import type {Message} from '../claude/records/message.js';
import {pushBounded} from './bounded-list.js';
import type {Summary} from './summary.js';

/** `costLimit` is the total at which the run under way has spent its `--max-budget-usd`. */
export type CostState = {summary: Summary; costLimit?: number};

const costsRemembered = 16;

export function trackBudget(state: CostState, {effects}: Message): void {
	if (effects?.budget) {
		const {total, used} = effects.budget;
		state.costLimit ??= Math.max(total, (state.summary.cost ?? 0) + total - used);
	}
}

/** Records a total. A run that spends its budget leaves no marker, so it is recognised by stopping in mid-turn, over the limit. */
export function addCost(state: CostState, cost: number | undefined, since: number | undefined): void {
	const {summary, costLimit = Number.POSITIVE_INFINITY} = state;
	state.costLimit = undefined;
	if (cost === undefined || cost === summary.cost) {
		return;
	}

	summary.cost = cost;
	summary.costSince = since;
	summary.costs ??= [];
	pushBounded(summary.costs, [summary.lastActiveAt ?? 0, cost], costsRemembered);
	if (cost >= costLimit && summary.ending === 'cut-off') {
		summary.ending = 'failed';
		summary.failure = 'budget';
	}
}

/** The part of a fork's cost that its parent spent, if that is known. Only the parent's transcript records it. */
export function getInheritedCost(fork: Summary, parent: Summary | undefined): number | undefined {
	const {forkOf, forkedAt, cost, costSince} = fork;
	if (forkOf === undefined || cost === undefined || forkedAt === undefined) {
		return forkOf === undefined ? undefined : cost;
	}

	if (!parent) {
		return undefined;
	}

	const {costs = []} = parent;
	// A fork that carried its parent's total over has the same `costSince`. Any other started from zero.
	const inherited = parent.costSince === costSince ? costs.findLast(([at, total]) => at <= forkedAt && total <= cost)?.[1] : 0;
	return inherited ?? (costs.length < costsRemembered ? 0 : undefined);
}
