import type {Command, Flag} from '../command.js';
import {completion} from './completion.js';
import {fleetCommands} from './fleet.js';
import {memoryCommands} from './memory.js';
import {readingCommands} from './reading.js';
import {index, list, search} from './sessions.js';

export {picker} from './sessions.js';

export const commands: Command[] = [
	list,
	search,
	...readingCommands,
	...fleetCommands,
	...memoryCommands,
	index,
	completion,
];

export const globalFlags: Record<string, Flag> = {
	'claude-dir': {value: 'DIR', completes: 'directory', description: 'A Claude directory to read; repeat it for several (default: CLAUDE_CONFIG_DIR, else ~/.claude)'},
	'no-refresh': {description: 'Answer from the index as it is'},
	demo: {description: 'Use a sample fleet in a temporary folder'},
	version: {description: 'Print the version'},
	help: {description: 'Print this help'},
};
