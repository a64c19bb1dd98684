import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {realPath} from '../basics/files.js';
import {hashText} from '../basics/hash.js';
import {xdgFolder} from '../basics/paths.js';
import {system} from '../platform/current.js';

/** One Claude directory, with the folders of ours that belong to it. */
export type Profile = {
	/** The Claude directory, with symlinks resolved. */
	claudeDir: string;
	/** The directory as the user spelt it, made absolute. Claude Code chooses its macOS Keychain entry by this exact spelling. */
	spelling: string;
	/** Holds the index, which may be deleted at any time. */
	cacheDir: string;
	/** Holds pins and the journal, which are the user's data. */
	dataDir: string;
	/** Holds pinned transcripts, laid out like `projects/`. */
	keptDir: string;
};

/** The directory that `claude` itself would use here. */
export function defaultClaudeDir(): string {
	const configured = process.env.CLAUDE_CONFIG_DIR;
	return configured === undefined || configured === '' ? path.join(os.homedir(), '.claude') : configured;
}

export function resolveProfile(directory: string): Profile {
	const claudeDir = realPath(directory);
	const spelling = path.isAbsolute(directory) ? directory : path.resolve(directory);
	const readableName = path.basename(claudeDir).replaceAll(/\W/g, '').slice(0, 40);
	const key = `${readableName}-${hashText(claudeDir).toString(36)}`;
	const dataDir = path.join(dataHome(), key);
	return {
		claudeDir, spelling, cacheDir: path.join(cacheHome(), key), dataDir, keptDir: path.join(dataDir, 'kept'),
	};
}

export function cacheHome(): string {
	return path.join(xdgFolder('XDG_CACHE_HOME', system.cacheFolder), 'ccmuster');
}

function dataHome(): string {
	return path.join(xdgFolder('XDG_DATA_HOME', system.dataFolder), 'ccmuster');
}
