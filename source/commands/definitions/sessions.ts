import {filterHelp} from '../../search/filters/table.js';
import {jsonFlag, type Command} from '../command.js';

export const exactFlag = {exact: {description: 'Require every word exactly as typed'}};

const queryHelp = [
	'Type words or a question. Other forms of a word and typos are found too. "A phrase" in quotes must match exactly.',
	filterHelp.sessions,
	'A minus in front of a word or a filter excludes it.',
].join(' ');

export const picker: Command = {
	name: '',
	operands: '[query…] [-- claude args…]',
	summary: 'Find, read and resume any Claude Code session, and see which agent knows what',
	details: ['With no command it opens the picker, or prints the list when stdout is not a terminal.', queryHelp],
	flags: {
		query: {value: 'TEXT', description: 'Search for TEXT, even if it starts with the name of a command'},
		stay: {description: 'Keep the picker open when it opens a session, and ring when one needs you'},
		'no-stay': {description: 'End the picker when it opens a session, whatever the stay setting says'},
		...exactFlag,
		limit: {value: 'N', description: 'Print at most N rows when there is no terminal'},
		...jsonFlag,
		'help-all': {description: 'Print every command, the search filters and all flags'},
	},
	passesOn: true,
	examples: [
		['ccmuster webhook retry', 'Open the picker on a search'],
		['ccmuster --stay', 'Leave it open, and go from session to session'],
		['ccmuster --demo', 'Try it with sample sessions'],
	],
	load: async () => import('../sessions/pick.js'),
};

export const list: Command = {
	name: 'list',
	operands: '[query…]',
	summary: 'List sessions, newest first, or by best match for a query',
	details: [queryHelp],
	flags: {limit: {value: 'N', description: 'Print at most N rows'}, ...exactFlag, ...jsonFlag},
	examples: [['ccmuster list since:yesterday is:headless', 'What ran unattended, and what it cost']],
	load: async () => import('../sessions/list.js'),
};

export const search: Command = {
	name: 'search',
	operands: '<query…>',
	summary: 'Search sessions and memory together, with snippets',
	details: [queryHelp],
	flags: {limit: {value: 'N', description: 'Print at most N rows (default: 50)'}, ...exactFlag, ...jsonFlag},
	examples: [['ccmuster search \'"idempotency ledger"\' project:shop-api', 'A phrase, in one project']],
	load: async () => import('../sessions/search.js'),
};

export const status: Command = {
	name: 'status',
	operands: '',
	summary: 'Print how many sessions need you and are running, for a status bar',
	details: ['It prints one line, such as “2 need you · 5 running”, or nothing if there is nothing to say. It does not wait for the index.'],
	flags: jsonFlag,
	examples: [['ccmuster status --json', 'The counts needsYou, running and interrupted']],
	load: async () => import('../sessions/status.js'),
};

export const index: Command = {
	name: 'index',
	operands: '',
	summary: 'Bring the index up to date',
	details: ['Every command does this first, so run it only to build the first index ahead of time. The index is a cache, and pins are stored separately.'],
	flags: {rebuild: {description: 'Discard the index and build it again'}, ...jsonFlag},
	examples: [['ccmuster index --rebuild', 'Read every transcript again']],
	load: async () => import('../sessions/index.js'),
};
