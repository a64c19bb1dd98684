import process from 'node:process';
import manifest from '../../package.json' with {type: 'json'};
import {UserError, exitCodes, reasonFor} from '../basics/errors.js';
import {statOf} from '../basics/files.js';
import {defaultClaudeDir, profileFor, type Profile} from '../basics/profile.js';
import {line, span, styles} from '../render/text.js';
import {parseArguments} from './arguments.js';
import {helpLines} from './help.js';
import {note, outputWidth, printLines} from './output.js';

export async function main(argv: string[]): Promise<number> {
	const parsed = parseArguments(argv);
	if (parsed.flags.has('help') || parsed.flags.has('version')) {
		await printLines(parsed.flags.has('help') ? helpLines(parsed.command, Math.min(outputWidth(), 100)) : [line(manifest.version)]);
		return exitCodes.done;
	}

	const isDemo = parsed.flags.has('demo');
	const profiles = profilesFor(parsed.flags.get('claude-dir') ?? []);
	const {run} = await parsed.command.load();
	return run({...parsed, profiles, isDemo});
}

/** Says what failed and what to try, and gives the exit code. */
export function report(error: unknown): number {
	const {message, hint, exitCode} = error instanceof UserError
		? error
		: new UserError(`${reasonFor(error)}${pathOf(error)}`, 'If the cause is not clear, run it again with CCMUSTER_DEBUG=1 to see where it failed.');
	note(line(exitCode === exitCodes.failed && span('Error: ', styles.bad), message), ...hint === '' ? [] : hint.split('\n'));
	if (process.env.CCMUSTER_DEBUG && error instanceof Error) {
		note(...(error.stack ?? '').split('\n'));
	}

	return exitCode;
}

function pathOf(error: unknown): string {
	return error instanceof Error && 'path' in error ? ` (${String(error.path)})` : '';
}

function profilesFor(named: string[]): Profile[] {
	const missing = named.find(directory => !statOf(directory)?.isDirectory());
	if (missing !== undefined) {
		throw new UserError(`--claude-dir ${missing} is not a folder that can be reached.`, 'Give the folder that holds projects/ and history.jsonl, such as ~/.claude.');
	}

	const profiles = (named.length > 0 ? named : [defaultClaudeDir()]).map(directory => profileFor(directory));
	return [...new Map(profiles.map(profile => [profile.claudeDir, profile])).values()];
}
