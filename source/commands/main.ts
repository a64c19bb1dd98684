import manifest from '../../package.json' with {type: 'json'};
import {exitCodes} from '../basics/errors.js';
import {line} from '../render/text/line.js';
import {parseArguments} from './arguments.js';
import {commands, globalFlags, picker} from './definitions/index.js';
import {outputWidth, printLines} from './output.js';
import {resolveProfiles} from './profiles.js';

const widestHelp = 100;

export async function main(argv: string[]): Promise<number> {
	const parsed = parseArguments(argv, {commands, picker, globalFlags});
	if (parsed.flags.has('help') || parsed.flags.has('help-all')) {
		const {helpLines, overviewLines} = await import('./help.js');
		const width = Math.min(outputWidth(), widestHelp);
		const isOverview = parsed.command === picker && !parsed.flags.has('help-all');
		await printLines(isOverview ? overviewLines(width) : helpLines(parsed.command, width));
		return exitCodes.done;
	}

	if (parsed.flags.has('version')) {
		await printLines([line(manifest.version)]);
		return exitCodes.done;
	}

	const isDemo = parsed.flags.has('demo');
	const profiles = await resolveProfiles(parsed.flags.get('claude-dir') ?? [], isDemo);
	const {run} = await parsed.command.load();
	return run({...parsed, profiles, isDemo});
}
