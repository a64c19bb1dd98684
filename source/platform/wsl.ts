// Under WSL, Windows' drives are mounted in the Linux file system, so what Claude Code recorded on Windows can be reached.
import fs from 'node:fs';
import path from 'node:path';
import {attempt} from '../basics/errors.js';
import {getOrAdd} from '../basics/maps.js';
import {system} from './current.js';

const drives = new Map<string, string | false>();

let mountRoot: string | undefined;

/** A recorded path as it is reached from here: `C:\work` is `/mnt/c/work` where that drive is mounted. Any other path is returned as it is. */
export function toLocalPath(recorded: string): string {
	const drive = recorded[1] === ':' && /^[a-z]:(?:[\\/]|$)/i.test(recorded) && findDrive(recorded[0]!.toLowerCase());
	return drive ? path.resolve(drive, `./${recorded.slice(2).replaceAll('\\', '/')}`) : recorded;
}

/** How Windows spells a local path that is on one of its drives. */
export function toWindowsPath(local: string): string | undefined {
	const [, root, letter = '', rest = ''] = /^((?:\/[^/]+)??\/)([a-z])(\/.*)?$/s.exec(local) ?? [];
	return root !== undefined && findDrive(letter) === root + letter ? `${letter.toUpperCase()}:${rest.replaceAll('/', '\\') || '\\'}` : undefined;
}

function findDrive(letter: string): string | false {
	return getOrAdd(drives, letter, () => {
		mountRoot ??= readMountRoot();
		const folder = path.join(mountRoot, letter);
		return system.isUnix && fs.existsSync(folder) && folder;
	});
}

/** `root` under `[automount]` in /etc/wsl.conf. */
function readMountRoot(): string {
	const settings = attempt(() => fs.readFileSync('/etc/wsl.conf', 'utf8')) ?? '';
	return /^\[automount][^[]*?^\s*root\s*=\s*"?(\/[^\s"]*)/ims.exec(settings)?.[1] ?? '/mnt';
}
