// Tells libsql which of its native builds to load. The build puts this in place of the two packages that libsql would ask,
// @neon-rs/load and detect-libc, which take a full diagnostic report of the process and load child_process at every start.
import fs from 'node:fs';
import process from 'node:process';

export const GLIBC = 'glibc';
export const MUSL = 'musl';

const loadedLibraries = '/proc/self/maps';

/** The C library that this Node runs on. Only Linux has a choice. */
export function familySync(): typeof GLIBC | typeof MUSL {
	return fs.existsSync(loadedLibraries) && fs.readFileSync(loadedLibraries).includes('ld-musl') ? MUSL : GLIBC;
}

/** On Linux this always names the musl build, and libsql changes it when `familySync` says otherwise. For 32-bit Arm it is the other way round. */
export function currentTarget(): string {
	const suffixes: Partial<Record<string, string>> = {linux: process.arch === 'arm' ? '-gnueabihf' : '-musl', win32: '-msvc'};
	return `${process.platform}-${process.arch}${suffixes[process.platform] ?? ''}`;
}
