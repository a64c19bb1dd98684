// Lingering keeps a user's systemd manager running while they are logged out. Without it the manager stops 10 s after the last logout,
// and kills whatever its units started. That takes in a tmux server that the login unit started, with every session later made in it.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {attempt} from '../../basics/errors.js';
import type {Service} from './services.js';

export const enableLingerCommand = ['loginctl', 'enable-linger'];

export const logoutWarning = 'Without linger, ten seconds after you log out systemd kills the restored sessions, and every other session of the same tmux server.';

/** Logind keeps a file for each user who lingers. */
export function isLingering(): boolean {
	return attempt(() => fs.existsSync(path.join('/var/lib/systemd/linger', os.userInfo().username))) ?? false;
}

/** Whether this login unit starts a tmux server that a logout would kill. */
export function isKilledAtLogout({platform, needsDesktop}: Pick<Service, 'platform' | 'needsDesktop'>): boolean {
	return platform === 'systemd' && !needsDesktop && !isLingering();
}
