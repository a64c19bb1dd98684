// Every command here that changes Claude Code's files says what it will do, and then asks, takes --yes, or stops at --dry-run.
import {UserError, cancelledError} from '../../basics/errors.js';
import {formatCount, formatPath, plural} from '../../basics/wording.js';
import type {Profile} from '../../config/profile.js';
import {readProcesses} from '../../fleet/restore/evidence.js';
import type {MemoryTransfer} from '../../keeping/memory-transfer.js';
import {shortId} from '../../render/text/format.js';
import {line} from '../../render/text/line.js';
import type {Invocation} from '../command.js';
import {confirm} from '../fleet/answer.js';
import {canAsk, note, printJson, printLines} from '../output.js';

type Proposal = {
	/** What will be done, as lines of text. */
	plan: string[];
	/** What --json prints. */
	rows: Array<Record<string, unknown>>;
	/** Nothing, if there is no need to ask. */
	question?: string;
};

const mostListed = 10;

/** Shows the plan, and returns whether to carry it out. It throws if the user declines, or cannot be asked. */
export async function approve({flags}: Invocation, {plan, rows, question}: Proposal): Promise<boolean> {
	if (flags.has('dry-run') && !flags.has('json')) {
		await printLines(plan.map(text => line(text)));
		return false;
	}

	note(...plan);
	if (flags.has('dry-run')) {
		await printJson(rows.map(row => ({...row, dryRun: true})));
		return false;
	}

	if (question === undefined || flags.has('yes')) {
		return true;
	}

	if (!canAsk()) {
		throw new UserError('Nothing was changed, because there is no terminal to ask at.', 'Add --yes to go ahead.');
	}

	if (!await confirm(question)) {
		throw cancelledError();
	}

	return true;
}

export async function printResult({flags}: Invocation, rows: Proposal['rows'], sentence: string): Promise<void> {
	await (flags.has('json') ? printJson(rows.map(row => ({...row, dryRun: false}))) : printLines([line(sentence)]));
}

/** The first few items as indented lines, and how many more there are. */
export function listFirst<Item>(items: Item[], describe: (item: Item) => string): string[] {
	const listed = items.slice(0, items.length === mostListed + 1 ? undefined : mostListed);
	const more = items.length - listed.length;
	return [...listed.map(item => `  ${describe(item)}`), ...more > 0 ? [`  and ${formatCount(more)} more`] : []];
}

/** For each outcome that any item has, its heading and the first of those items. A heading is given a count such as "2 sessions". */
export function listByOutcome<Item extends {outcome: string}>(items: Item[], headings: Record<string, (count: string) => string>, describe: (item: Item) => string): string[] {
	return Object.entries(headings).flatMap(([outcome, heading]) => {
		const group = items.filter(item => item.outcome === outcome);
		return group.length === 0 ? [] : [heading(plural(group.length, 'session')), ...listFirst(group, describe)];
	});
}

export function describeSession({id, title}: {id: string; title: string}): string {
	return `${shortId(id)}  ${title.length > 70 ? `${title.slice(0, 69)}…` : title}`;
}

/** A process in a container or on another machine cannot be seen from here, and its pid file may have outlived it. So the user is told, and decides. */
export function describeOpenElsewhere(profiles: Profile[], sessions: Array<{id: string; title: string}>): string[] {
	const ids = new Set(profiles.flatMap(({claudeDir}) => readProcesses(claudeDir).filter(({liveness}) => liveness === 'elsewhere').map(({sessionId}) => sessionId)));
	const found = sessions.filter(({id}) => ids.has(id));
	return found.length === 0 ? [] : ['These may still be open in a container or on another machine. If so, close them there first:', ...listFirst(found, describeSession)];
}

/** What the plan says when both sides have an auto memory. `whereItStays` completes "The other stays …". */
export function describeMerge({destination, additions}: MemoryTransfer, mergesMemory: boolean, whereItStays: string): string[] {
	if (!mergesMemory) {
		return [
			`There is a different auto memory in ${formatPath(destination)} already. The two are not merged: the other stays ${whereItStays}.`,
			'To add its notes, run the command with --merge-memory.',
		];
	}

	const renamed = additions.filter(({isRenamed}) => isRenamed);
	return [
		`Merge ${plural(additions.length, 'file')} into the auto memory in ${formatPath(destination)}. Nothing there is overwritten.`,
		...renamed.length > 0 ? ['These have the name of a file that is there, and go beside it. Ask Claude to fold them in:'] : [],
		...listFirst(renamed, ({target}) => formatPath(target)),
	];
}
