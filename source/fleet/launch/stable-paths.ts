// Hooks and units outlive an upgrade, so they name Node and our scripts by paths that do too, where there are any.
import path from 'node:path';
import process from 'node:process';
import {realPath} from '../../basics/files.js';
import {programPath} from '../../basics/programs.js';
import {searchPath} from '../../platform/shell.js';

// A version in a folder's name, a snap's revision, or a folder that npx, pnpm dlx, fnm or Yarn makes for one run.
const unstableFolder = /\d+\.\d+\.\d+[^/]*\/|^\/snap\/[^/]+\/\d+\/|\/(?:_npx|dlx|fnm_multishells|yarn--[^/]+|xfs-[^/]+)\//;

export function stableNodePath(): string {
	const own = process.execPath;
	return firstStable(own, [
		...searchPath().map(folder => path.join(folder, path.basename(own).endsWith('.exe') ? 'node.exe' : 'node')),
		own.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'),
		own.replace(/^(\/snap\/[^/]+)\/\d+\//, '$1/current/'),
	]);
}

export function stableScriptPath(name: 'cli' | 'hook'): string {
	const own = programPath(name);
	// A package of pnpm's lies in a folder for its version, and is linked from the `node_modules` above.
	return firstStable(own, [own.replace(/(?:\/node_modules)?\/\.pnpm\/[^/]+(?=\/node_modules\/)/, '')]);
}

/** Which of the paths of Node and of the script an upgrade or a cleared cache will take away. */
export function unstablePaths(name: 'cli' | 'hook'): string[] {
	return [stableNodePath(), stableScriptPath(name)].filter(file => isUnstable(file));
}

function firstStable(own: string, candidates: string[]): string {
	return candidates.find(file => !isUnstable(file) && realPath(file) === realPath(own)) ?? own;
}

function isUnstable(file: string): boolean {
	return unstableFolder.test(file.replaceAll(path.sep, '/'));
}
