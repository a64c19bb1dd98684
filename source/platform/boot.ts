import os from 'node:os';
import {second} from '../basics/time.js';

/** How far two readings of one moment may differ. `ps` and the uptime count whole seconds, and the clock is often corrected just after boot. */
export const clockSlack = 5 * second;

export function bootTime(): number {
	return Date.now() - (os.uptime() * second);
}
