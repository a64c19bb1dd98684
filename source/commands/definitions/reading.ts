import type {Command} from '../command.js';

const show: Command = {
	name: 'show',
	operands: '<session>',
	summary: 'Print a transcript without resuming it',
	details: ['A session is an id, the start of one, or a name. Rewound turns are left out of text and Markdown, and flagged in JSON.'],
	completes: 'session',
	flags: {
		format: {value: 'FORMAT', choices: ['text', 'markdown', 'json'], description: 'How to print it (default: text)'},
		tools: {description: 'Include what each tool was given and gave back'},
		thinking: {description: 'Include Claude’s thinking'},
		json: {description: 'The same as --format json'},
	},
	examples: [
		['ccmuster show nightly-dep-audit', 'See what last night’s run achieved'],
		['ccmuster show auth-refactor --format markdown --tools > auth.md', 'Export it, with diffs and output'],
	],
	load: async () => import('../show.js'),
};

export const readingCommands: Command[] = [show];
