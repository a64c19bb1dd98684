import os from 'node:os';
import {minute, second} from '../basics/time.js';

/** How far two readings of one moment may differ. `ps` and the uptime count whole seconds, and the clock is often corrected just after boot. */
export const clockSlack = 5 * second;

/** How far ahead of our clock a stored time may be. The clocks of machines that share a folder differ a little. */
const futureSlack = minute;

/** Whether a stored time is one that has not come yet. The clock was wrong then or is wrong now, so it cannot be compared with other times. */
export function isInFuture(time: number | undefined, now = Date.now()): boolean {
	return time !== undefined && time > now + futureSlack;
}

export function kernelStartTime(): number {
	return Date.now() - (os.uptime() * second);
}
