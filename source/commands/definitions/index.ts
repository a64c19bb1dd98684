import type {Command, Flag} from '../command.js';
import {completion} from './completion.js';
import {fleetCommands} from './fleet.js';
import {keepingCommands} from './keeping.js';
import {memoryCommands} from './memory.js';
import {readingCommands} from './reading.js';
import {index, list, search, status} from './sessions.js';

export {picker} from './sessions.js';

export const commands: Command[] = [
	list,
	search,
	status,
	...readingCommands,
	...fleetCommands,
	...keepingCommands,
	...memoryCommands,
	index,
	completion,
];

export const globalFlags: Record<string, Flag> = {
	'claude-dir': {value: 'DIR', completes: 'directory', description: 'Read this Claude directory; can be repeated (default: $CLAUDE_CONFIG_DIR or ~/.claude)'},
	'no-refresh': {description: 'Do not update the index first'},
	demo: {description: 'Try it with sample sessions, in a temporary folder'},
	version: {description: 'Print the version'},
	help: {description: 'Print this help'},
};
