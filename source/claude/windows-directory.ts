// Windows' own Claude directory, as seen from WSL with `--claude-dir /mnt/c/Users/NAME/.claude`.
import {UserError} from '../basics/errors.js';
import {listFolder, realPath} from '../basics/files.js';
import {defaultClaudeDir} from '../config/profile.js';
import {toWindowsPath} from '../platform/wsl.js';
import {projectsFolder} from './layout.js';

/** It is on a Windows drive, has a project such as `C--work`, and is not the directory that Claude Code uses here. */
export function isWindowsClaudeDir(claudeDir: string): boolean {
	return toWindowsPath(claudeDir) !== undefined
		&& claudeDir !== realPath(defaultClaudeDir())
		&& listFolder(projectsFolder(claudeDir)).some(name => /^[a-z]--/i.test(name));
}

/** For a command that would write Linux paths into Windows' files. `reason` fits after a colon. */
export function refuseWindowsClaudeDir(claudeDir: string, reason: string): void {
	if (isWindowsClaudeDir(claudeDir)) {
		throw new UserError(`This cannot be done to Windows’ Claude directory from WSL: ${reason}.`, 'Run ccmuster on Windows for it.');
	}
}
