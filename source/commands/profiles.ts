import {UserError} from '../basics/errors.js';
import {statIfExists} from '../basics/files.js';
import {defaultClaudeDir, resolveProfile, type Profile} from '../config/profile.js';

/** `claudeDirs` are the values of --claude-dir. */
export async function resolveProfiles(claudeDirs: string[], isDemo: boolean): Promise<Profile[]> {
	return isDemo ? demoProfiles(claudeDirs) : realProfiles(claudeDirs);
}

async function demoProfiles(claudeDirs: string[]): Promise<Profile[]> {
	if (claudeDirs.length > 0) {
		throw new UserError('--demo has its own sample sessions, so it cannot be combined with --claude-dir.', 'Leave one of them out.');
	}

	const {enterDemo} = await import('../demo/index.js');
	return enterDemo();
}

function realProfiles(claudeDirs: string[]): Profile[] {
	const missing = claudeDirs.find(directory => !statIfExists(directory)?.isDirectory());
	if (missing !== undefined) {
		const hint = 'Give the folder that holds projects/ and history.jsonl, such as ~/.claude.';
		throw new UserError(`--claude-dir ${missing} is not a folder, or cannot be read.`, hint);
	}

	const profiles = (claudeDirs.length > 0 ? claudeDirs : [defaultClaudeDir()]).map(directory => resolveProfile(directory));
	return [...new Map(profiles.map(profile => [profile.claudeDir, profile])).values()];
}
