import {jsonFlag, type Command} from '../command.js';

export const exactFlag = {exact: {description: 'Match whole words only: no typos, and the last word is no prefix'}};

const queryHelp = [
	'Words match anywhere in a session, in any order. "A phrase" is exact and -word excludes.',
	'Filters: project: branch: agent: pr: file: since:7d before:2026-12-01 is:named, headless, interactive,',
	'background, running, interrupted, pinned, expired or failed. A leading - negates one.',
].join(' ');

export const picker: Command = {
	name: '',
	operands: '[query…] [-- claude args…]',
	summary: 'Find, read and resume any Claude Code session, and see which agent knows what',
	details: ['With no command it opens the picker, or prints the list when stdout is not a terminal.', queryHelp],
	flags: {
		query: {value: 'TEXT', description: 'A query, for one that begins with a command’s name'},
		...exactFlag,
		limit: {value: 'N', description: 'When printing the list, at most N rows'},
		...jsonFlag,
	},
	passesOn: true,
	examples: [
		['ccmuster webhook retry', 'Open the picker on a search'],
		['ccmuster --demo', 'Look around a sample fleet'],
	],
	load: async () => import('../pick.js'),
};

export const list: Command = {
	name: 'list',
	operands: '[query…]',
	summary: 'List sessions, newest first, or best first with words',
	details: [queryHelp],
	flags: {limit: {value: 'N', description: 'At most N rows'}, ...exactFlag, ...jsonFlag},
	examples: [['ccmuster list is:headless since:1d', 'What ran unattended since yesterday']],
	load: async () => import('../list.js'),
};

export const search: Command = {
	name: 'search',
	operands: '<query…>',
	summary: 'Search sessions and memory together, with snippets',
	details: [queryHelp],
	flags: {limit: {value: 'N', description: 'At most N rows (default: 50)'}, ...exactFlag, ...jsonFlag},
	examples: [['ccmuster search \'"idempotency ledger"\' project:shop-api', 'A phrase, in one project']],
	load: async () => import('../search.js'),
};

export const index: Command = {
	name: 'index',
	operands: '',
	summary: 'Bring the index up to date',
	details: ['Every command does this first, so it is needed only to pay for a first index ahead of time. The index is a cache: pins and the journal are not part of it.'],
	flags: {rebuild: {description: 'Start again from nothing'}, ...jsonFlag},
	examples: [['ccmuster index --rebuild', 'Read every transcript again']],
	load: async () => import('../index.js'),
};
