// Which program runs Claude Code for a Claude directory, and in which environment.
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {UserError} from '../../basics/errors.js';
import {realPath, statIfExists} from '../../basics/files.js';
import {childSessionVariables} from '../../claude/launch/environment.js';
import {isWindowsClaudeDir} from '../../claude/windows-directory.js';
import {defaultClaudeDir} from '../../config/profile.js';
import {findProgram, isPath} from '../../platform/shell.js';
import {toWindowsPath} from '../../platform/wsl.js';

/** Changes to our own environment: `undefined` removes a variable. */
export type EnvironmentChanges = Record<string, string | undefined>;

/** `claude`, or the wrapper that stands in for it. From WSL, Windows' sessions need Windows' own program. */
export function claudeProgram(claudeDir?: string): string {
	if (claudeDir !== undefined && isWindowsClaudeDir(claudeDir)) {
		const installed = path.join(claudeDir, '../.local/bin/claude.exe');
		return findProgram('claude.exe') === undefined && statIfExists(installed) ? installed : 'claude.exe';
	}

	const wrapper = process.env.CCMUSTER_CLAUDE ?? '';
	return isPath(wrapper) ? path.resolve(wrapper) : wrapper || 'claude';
}

/** The absolute path of that program. Throws if it is not installed. */
export function findClaude(program = claudeProgram()): string {
	const found = findProgram(program);
	if (found === undefined) {
		throw missingError(program);
	}

	// On Windows, npm installs a claude.cmd. That cannot pass on a prompt of several lines, so the program behind it is run.
	const behindShim = path.join(found, '../node_modules/@anthropic-ai/claude-code/bin/claude.exe');
	return path.basename(found) === 'claude.cmd' && statIfExists(behindShim) ? behindShim : found;
}

/** Setting CLAUDE_CONFIG_DIR moves `.claude.json` too, so it is set only where it must be. */
export function environmentFor(claudeDir: string, spelling = claudeDir): EnvironmentChanges {
	const environment: EnvironmentChanges = Object.fromEntries(childSessionVariables().map(name => [name, undefined]));
	if (isWindowsClaudeDir(claudeDir)) {
		// A Windows program sees only the variables that WSLENV lists.
		const windowsPath = toWindowsPath(claudeDir)!;
		const passed = [process.env.WSLENV, 'CLAUDE_CONFIG_DIR'].filter(Boolean).join(':');
		return /^.:\\users\\[^\\]+\\\.claude$/i.test(windowsPath) ? environment : {...environment, CLAUDE_CONFIG_DIR: windowsPath, WSLENV: passed};
	}

	if (claudeDir !== realPath(defaultClaudeDir()) || !path.isAbsolute(defaultClaudeDir())) {
		environment.CLAUDE_CONFIG_DIR = claudeDir === realPath(path.join(os.homedir(), '.claude')) ? undefined : spelling;
	}

	return environment;
}

function missingError(program: string): UserError {
	if (program !== claudeProgram()) {
		return new UserError('This session is Windows’, and there is no `claude.exe` on PATH.', 'Add its folder to PATH, or run ccmuster on Windows.');
	}

	return process.env.CCMUSTER_CLAUDE
		? new UserError(`CCMUSTER_CLAUDE names ${program}, which is not a program that can be run.`, 'Give it the name or path of one program, without arguments.')
		: new UserError('Claude Code was not found: there is no `claude` on PATH.', 'Install it, or set CCMUSTER_CLAUDE to the program that runs it.');
}
