// Durations, in milliseconds.
export const second = 1000;
export const minute = 60 * second;
export const hour = 60 * minute;
export const day = 24 * hour;

const units: Record<string, number> = {
	s: second, m: minute, h: hour, d: day, w: 7 * day, mo: 30 * day, y: 365 * day,
};

/** Reads `90s`, `15m`, `1h`, `7d`, `2w`, `3mo` or `1y`. */
export function parseDuration(text: string): number | undefined {
	const [, count, unit] = /^(\d{1,6})(mo|[smhdwy])$/.exec(text) ?? [];
	return unit === undefined ? undefined : Number(count) * units[unit]!;
}
