import {exitCodes} from '../../basics/errors.js';
import {formatCount, formatPath, plural} from '../../basics/wording.js';
import {readSession} from '../../catalog/load-session.js';
import {isValidPeriod, readSettings, userSettingsPath} from '../../claude/state/settings.js';
import type {Profile} from '../../config/profile.js';
import {withCurrentName} from '../../fleet/status/labels.js';
import {describeRetention, forecastCleanUp, foreverDays, formatPeriod, isUserPeriod, setRetention, type CleanUpForecast} from '../../keeping/clean-up.js';
import {line} from '../../render/text/line.js';
import {usageError, type Invocation} from '../command.js';
import {printJson, printLines} from '../output.js';
import {approve, describeSession, listFirst, printResult} from './approval.js';

export async function run(invocation: Invocation): Promise<number> {
	const days = parsePeriod(invocation);
	for (const profile of invocation.profiles) {
		await (days === undefined ? printStatus(invocation, profile) : changePeriod(invocation, profile, days));
	}

	return exitCodes.done;
}

function parsePeriod(invocation: Invocation): number | undefined {
	const text = invocation.words.join(' ');
	const days = text === 'forever' ? foreverDays : Number(/^(\d+)d?$/.exec(text)?.[1]);
	if (text !== '' && !isValidPeriod(days)) {
		throw usageError(invocation, `keep takes a whole number of days from 1 up, or “forever”, not “${text}”.`);
	}

	return text === '' ? undefined : days;
}

async function printStatus({flags}: Invocation, profile: Profile): Promise<void> {
	const forecast = forecastCleanUp(profile, readSettings(profile.claudeDir));
	const {retention, blocker, due, dueSoon} = forecast;
	if (flags.has('json')) {
		await printJson([toRow(forecast)]);
		return;
	}

	const sentences = blocker
		? [`Claude Code ignores all of ${formatPath(blocker.path)}, and cleans up nothing until that is mended: ${blocker.reason}.`]
		: [
			`Claude Code keeps an unused session for ${describeRetention(retention)}.`,
			...describeDue(profile, due),
			...dueSoon > 0 ? [`Due within a week: ${formatCount(dueSoon)}${due.length > 0 ? ' more' : ''}.`] : [],
			...due.length + dueSoon > 0 && isUserPeriod(profile, retention) ? ['`ccmuster keep forever` keeps them all, and `ccmuster pin` keeps one.'] : [],
		];
	await printLines(sentences.map(sentence => line(sentence)));
}

async function changePeriod(invocation: Invocation, profile: Profile, days: number): Promise<void> {
	const path = userSettingsPath(profile.claudeDir);
	const layers = readSettings(profile.claudeDir);
	const before = forecastCleanUp(profile, layers);
	const values = {...layers.find(({scope}) => scope === 'user')?.values, cleanupPeriodDays: days};
	const after = forecastCleanUp(profile, [...layers.filter(({scope}) => scope !== 'user'), {scope: 'user', path, values}]);
	// Mending a value such as 0 starts the clean-up again, which counts as lowering the period.
	const isLowered = after.retention.days < before.retention.days || after.due.length > before.due.length;
	const plan = [
		`This sets cleanupPeriodDays to ${days} in ${formatPath(path)}.`,
		...isUserPeriod(profile, after.retention) ? [] : [`That has no effect while ${formatPath(after.retention.path!)} sets it. \`ccmuster pin\` keeps a session all the same.`],
		...isLowered || after.due.length > 0 ? describeDue(profile, after.due) : [],
	];
	const rows = [toRow(after)];
	if (await approve(invocation, {plan, rows, question: isLowered ? `Keep sessions for only ${formatPeriod(days)}?` : undefined})) {
		setRetention(profile, days);
		await printResult(invocation, rows, `Claude Code now keeps an unused session for ${formatPeriod(after.retention.days)}.`);
	}
}

function describeDue(profile: Profile, due: string[]): string[] {
	const describe = (id: string) => {
		const session = readSession([profile], id);
		return session ? describeSession(withCurrentName(profile, session)) : id;
	};

	return due.length === 0 ? ['No session is due for deletion.'] : [`Its next clean-up deletes ${plural(due.length, 'session')}:`, ...listFirst(due, describe)];
}

function toRow({retention, due}: CleanUpForecast) {
	return {days: retention.days, source: retention.path, due: due.length};
}
