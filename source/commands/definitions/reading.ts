import {jsonFlag, type Command} from '../command.js';

const redactFlag = {redact: {description: 'Mask keys, tokens and passwords (best effort)'}};

const show: Command = {
	name: 'show',
	operands: '<session>',
	summary: 'Print a transcript without resuming it',
	details: [
		'A session is an id, the start of one, a name, or the path of a .jsonl file.',
		'AT is the address of a message, as `at` in the JSON of search, list, show and changes, or a prompt’s number in the outline.',
		'What is left out is marked with the command that prints it.',
	],
	completes: 'session',
	flags: {
		brief: {description: 'Print only where the work stands, in a page'},
		format: {value: 'FORMAT', choices: ['text', 'markdown', 'json'], description: 'How to print it (default: text)'},
		tools: {description: 'Include each tool call’s input and output'},
		thinking: {description: 'Include Claude’s thinking'},
		rewound: {description: 'Include rewound turns, as JSON always does'},
		around: {value: 'AT', description: 'Print only that message’s turn and one on each side, or as much as --max-chars allows'},
		from: {value: 'AT', description: 'Start at that message'},
		until: {value: 'AT', description: 'End at that message'},
		tail: {value: 'N', description: 'Print only the last N turns'},
		'max-chars': {value: 'N', description: 'Print at most N characters'},
		run: {value: 'ID', description: 'Print one of its subagents’ runs instead'},
		...redactFlag,
		json: {description: 'The same as --format json'},
	},
	examples: [
		['ccmuster show nightly-dep-audit --tail 1', 'See what last night’s run achieved'],
		['ccmuster show auth-refactor --format markdown --tools --redact > auth.md', 'Export it, with diffs and output'],
	],
	load: async () => import('../reading/show.js'),
};

const changes: Command = {
	name: 'changes',
	operands: '<session> [path…]',
	summary: 'Print the files that a session changed, and its commits',
	details: [
		'Shows each file’s net diff, including subagents’ edits, and each edit’s address for `show --around`. Changes made through the shell are not included.',
		'A path narrows it to a file or a folder. Put a name with spaces in quotes.',
	],
	completes: 'session',
	flags: {
		stat: {description: 'List the files and commits without the diffs'},
		...redactFlag,
		...jsonFlag,
	},
	examples: [
		['ccmuster changes auth-refactor --stat', 'See which files it touched'],
		['ccmuster changes auth-refactor src', 'Read what it did in one folder'],
	],
	load: async () => import('../reading/changes.js'),
};

const mcp: Command = {
	name: 'mcp',
	operands: '',
	summary: 'Let Claude Code recall earlier sessions and ask which agent knows what',
	details: [
		'An MCP server on stdio, which Claude Code starts. It only reads, and what it returns goes to the model, redacted as a best effort.',
		'It sees the sessions and memory of the project that it was started in, and user-scope memory.',
	],
	flags: {
		'all-projects': {description: 'Let it see every project'},
	},
	examples: [
		['claude mcp add --scope user ccmuster -- ccmuster mcp', 'Offer it to every session'],
	],
	load: async () => import('../reading/mcp.js'),
};

export const readingCommands: Command[] = [show, changes, mcp];
