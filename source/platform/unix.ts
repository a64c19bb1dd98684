// What Linux and macOS have in common.
import {kernelStartTime} from './clock.js';
import {posixShell} from './posix-shell.js';
import type {System} from './system.js';

export const unix = {
	isUnix: true,
	shell: posixShell,
	programExtensions: [''],
	// Linux refuses one of 128 KiB.
	argumentLimitBytes: 100_000,
	defaultEditor: 'vi',
	readBootTime: kernelStartTime,
} satisfies Partial<System>;
