import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {syncFolder} from './files.js';

type Chunk = string | Uint8Array;

/** How the name of a file that is still being written begins. */
export const temporaryPrefix = '.ccmuster-';

/**
Creates a file that only the user can read. It gets its name once it is whole, so a kill never leaves a part under that name.
If anything has that name, even a dangling symlink, this throws EEXIST and replaces nothing.
*/
export async function writeNewFile(file: string, content: Iterable<Chunk> | AsyncIterable<Chunk>): Promise<void> {
	const folder = path.dirname(file);
	const temporary = path.join(folder, `${temporaryPrefix}${process.hrtime.bigint()}.${process.pid}.tmp`);
	const handle = await fs.promises.open(temporary, 'wx', 0o600);
	try {
		try {
			await fs.promises.writeFile(handle, content);
			await handle.sync();
		} finally {
			await handle.close();
		}

		claimName(temporary, file);
	} finally {
		fs.rmSync(temporary, {force: true});
	}

	syncFolder(folder);
}

/** Whether anything has this name. Unlike `existsSync`, it counts a dangling symlink. */
export function isNameTaken(file: string): boolean {
	return fs.lstatSync(file, {throwIfNoEntry: false}) !== undefined;
}

// A rename would replace a file of that name, while a hard link fails. The file systems of USB sticks have no hard links.
function claimName(temporary: string, file: string): void {
	try {
		fs.linkSync(temporary, file);
	} catch {
		if (isNameTaken(file)) {
			throw Object.assign(new Error('it already exists'), {code: 'EEXIST', syscall: 'link', path: file});
		}

		fs.renameSync(temporary, file);
	}
}
