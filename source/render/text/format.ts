// Numbers, times and paths, written the same way everywhere. Nothing here loads Intl, which is slow to start.
import {
	day, hour, minute, second,
} from '../../basics/time.js';

/** `950`, `12.4k`, `3.1M`. */
export function formatCompact(count: number): string {
	return formatWithUnit(count, ['', 'k', 'M', 'B']);
}

export function formatBytes(bytes: number): string {
	return formatWithUnit(bytes, [' B', ' kB', ' MB', ' GB']);
}

function formatWithUnit(value: number, units: string[]): string {
	const power = Math.min(units.length - 1, Math.max(0, Math.floor(Math.log10(value) / 3)));
	const number = value / (1000 ** power);
	return `${power === 0 || number >= 100 ? Math.round(number) : Number(number.toFixed(1))}${units[power]}`;
}

/** One unit, rounded down: `now`, `5m`, `9h`, `28d`, `2y`. */
export function formatAge(milliseconds: number): string {
	const [size, unit] = ([[365 * day, 'y'], [day, 'd'], [hour, 'h'], [minute, 'm']] as const).find(([size]) => milliseconds >= size) ?? [];
	return size ? `${Math.floor(milliseconds / size)}${unit}` : 'now';
}

/** `just now`, `9h ago`. */
export function formatAgo(time: number, now: number): string {
	return now - time < minute ? 'just now' : `${formatAge(now - time)} ago`;
}

/** Up to two units: `45s`, `12m`, `3h 5m`, `2d 4h`. */
export function formatDuration(milliseconds: number): string {
	if (milliseconds < minute) {
		return `${Math.round(milliseconds / second)}s`;
	}

	const rest = milliseconds % (milliseconds >= day ? day : hour);
	const hasRest = milliseconds >= hour && rest >= (milliseconds >= day ? hour : minute);
	return hasRest ? `${formatAge(milliseconds)} ${formatAge(rest)}` : formatAge(milliseconds);
}

/** Local time, with the date unless it is today: `14:02`, `2026-12-01 14:02`. */
export function formatTime(time: number, now?: number): string {
	const local = (at: number) => new Date(at - (new Date(at).getTimezoneOffset() * minute)).toISOString();
	const [date, clock] = [local(time).slice(0, 10), local(time).slice(11, 16)];
	return now !== undefined && local(now).startsWith(date) ? clock : `${date} ${clock}`;
}

export function shortId(id: string): string {
	return id.slice(0, 8);
}

/** For JSON, where what is unknown is null. */
export function isoTime(time: number | undefined): string | undefined {
	return time === undefined ? undefined : new Date(time).toISOString();
}
