import {parseDuration} from '../../basics/time.js';

export const namedDays = ['today', 'yesterday'];

/** The value of `since:` or `before:` as a time: an age such as `7d`, or the start of a local day. */
export function parseTime(value: string, now: number): number | undefined {
	const daysAgo = namedDays.indexOf(value.toLowerCase());
	if (daysAgo !== -1) {
		const today = new Date(now);
		return new Date(today.getFullYear(), today.getMonth(), today.getDate() - daysAgo).getTime();
	}

	const [year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(value)?.slice(1).map(Number) ?? [];
	if (year === undefined) {
		const age = parseDuration(value.toLowerCase());
		return age === undefined ? undefined : now - age;
	}

	const date = new Date(year, month! - 1, day);
	return date.getMonth() === month! - 1 ? date.getTime() : undefined;
}
