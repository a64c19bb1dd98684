import process from 'node:process';
import manifest from '../../../package.json' with {type: 'json'};
import {exitCodes} from '../../basics/errors.js';
import {realPath} from '../../basics/files.js';
import {ProjectScope} from '../../mcp/scope.js';
import {serve} from '../../mcp/server.js';
import {usageError, type Invocation} from '../command.js';
import {note} from '../output.js';

export async function run(invocation: Invocation): Promise<number> {
	const {words, flags, profiles} = invocation;
	if (words.length > 0) {
		throw usageError(invocation, '`ccmuster mcp` takes no words.');
	}

	if (process.stdin.isTTY) {
		note('This is a server for Claude Code to start, and ctrl+c ends it. To add it: claude mcp add --scope user ccmuster -- ccmuster mcp');
	}

	const {CLAUDE_PROJECT_DIR: directory = '', CLAUDE_CODE_SESSION_ID: startedBy} = process.env;
	const caller = {directory: realPath(directory === '' ? process.cwd() : directory), startedBy, seesAllProjects: flags.has('all-projects')};
	await serve(new ProjectScope({profiles, shouldRefresh: !flags.has('no-refresh')}, caller), manifest.version);
	return exitCodes.done;
}
