import manifest from '../../package.json' with {type: 'json'};
import {UserError, exitCodes} from '../basics/errors.js';
import {statOf} from '../basics/files.js';
import {defaultClaudeDir, profileFor, type Profile} from '../basics/profile.js';
import {line} from '../render/text.js';
import {parseArguments} from './arguments.js';
import {helpLines} from './help.js';
import {outputWidth, printLines} from './output.js';

export async function main(argv: string[]): Promise<number> {
	const parsed = parseArguments(argv);
	if (parsed.flags.has('help') || parsed.flags.has('version')) {
		await printLines(parsed.flags.has('help') ? helpLines(parsed.command, Math.min(outputWidth(), 100)) : [line(manifest.version)]);
		return exitCodes.done;
	}

	const isDemo = parsed.flags.has('demo');
	const named = parsed.flags.get('claude-dir') ?? [];
	const profiles = isDemo ? await demoProfiles(named) : profilesFor(named);
	const {run} = await parsed.command.load();
	return run({...parsed, profiles, isDemo});
}

async function demoProfiles(named: string[]): Promise<Profile[]> {
	if (named.length > 0) {
		throw new UserError('--demo has its own sample fleet, so it cannot be combined with --claude-dir.', 'Leave one of them out.');
	}

	const {enterDemo} = await import('../demo/index.js');
	return enterDemo();
}

function profilesFor(named: string[]): Profile[] {
	const missing = named.find(directory => !statOf(directory)?.isDirectory());
	if (missing !== undefined) {
		throw new UserError(`--claude-dir ${missing} is not a folder that can be reached.`, 'Give the folder that holds projects/ and history.jsonl, such as ~/.claude.');
	}

	const profiles = (named.length > 0 ? named : [defaultClaudeDir()]).map(directory => profileFor(directory));
	return [...new Map(profiles.map(profile => [profile.claudeDir, profile])).values()];
}
