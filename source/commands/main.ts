import manifest from '../../package.json' with {type: 'json'};
import {exitCodes} from '../basics/errors.js';
import {line} from '../render/text/line.js';
import {parseArguments} from './arguments.js';
import {commands, globalFlags, picker} from './definitions/index.js';
import {outputWidth, printLines} from './output.js';
import {resolveProfiles} from './profiles.js';

export async function main(argv: string[]): Promise<number> {
	const parsed = parseArguments(argv, {commands, picker, globalFlags});
	if (parsed.flags.has('help') || parsed.flags.has('version')) {
		const {helpLines} = await import('./help.js');
		await printLines(parsed.flags.has('help') ? helpLines(parsed.command, Math.min(outputWidth(), 100)) : [line(manifest.version)]);
		return exitCodes.done;
	}

	const isDemo = parsed.flags.has('demo');
	const profiles = await resolveProfiles(parsed.flags.get('claude-dir') ?? [], isDemo);
	const {run} = await parsed.command.load();
	return run({...parsed, profiles, isDemo});
}
