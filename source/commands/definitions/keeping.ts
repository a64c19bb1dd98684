import {jsonFlag, type Command} from '../command.js';

const approvalFlags = {
	yes: {description: 'Do not ask'},
	'dry-run': {description: 'Only say what would be done'},
	...jsonFlag,
};

const mergeFlag = {'merge-memory': {description: 'If the project has an auto memory there already, add the notes to it'}};

const keep: Command = {
	name: 'keep',
	operands: '[DAYS|forever]',
	summary: 'See or set how long Claude Code keeps sessions',
	details: ['It sets cleanupPeriodDays in your settings.json, and leaves the rest of that file as it is. Lowering the period lists what would be deleted, and asks first.'],
	flags: approvalFlags,
	examples: [
		['ccmuster keep', 'How long sessions last, and which are due'],
		['ccmuster keep forever', 'Stop the clean-up from deleting any'],
	],
	load: async () => import('../keeping/keep.js'),
};

const move: Command = {
	name: 'move',
	operands: '<old> <new>',
	summary: 'Make a project’s sessions and auto memory follow its folder',
	details: ['Move the folder yourself first. The sessions of its subfolders and worktrees follow too. An open session stays behind until you close it and run this again.'],
	completes: 'directory',
	flags: {...mergeFlag, ...approvalFlags},
	examples: [['ccmuster move ~/work/app ~/work/clients/app', 'After `mv ~/work/app ~/work/clients/`']],
	load: async () => import('../keeping/move.js'),
};

const pack: Command = {
	name: 'pack',
	operands: '<session…>',
	summary: 'Write sessions as one archive, to carry to another machine',
	details: ['The archive is a .tar.gz with the transcripts, subagent runs, tool results, tasks, plans and names. Nothing in it is redacted.'],
	completes: 'session',
	flags: {
		output: {value: 'FILE', completes: 'file', description: 'Write to this file instead of a pipe'},
		project: {value: 'DIR', completes: 'directory', description: 'Take all the sessions of this project'},
		memory: {description: 'Take the auto memory of their projects too'},
		'dry-run': approvalFlags['dry-run'],
	},
	examples: [
		['ccmuster pack --project . --memory --output app.tar.gz', 'All that Claude Code knows of this project'],
		['ssh laptop ccmuster pack 3543aa67 | ccmuster unpack - --yes', 'Fetch one session from another machine'],
	],
	load: async () => import('../keeping/pack.js'),
};

const unpack: Command = {
	name: 'unpack',
	operands: '<file|->',
	summary: 'Add the sessions of an archive to this machine',
	details: [
		'A session that is here already is brought up to date. If it went on at both ends, the archive’s side becomes a session of its own.',
		'An archive that is damaged, or holds over 16 GiB or 200,000 files, is refused whole.',
	],
	completes: 'file',
	flags: {cwd: {value: 'DIR', completes: 'directory', description: 'Where the project is here (default: the same place under your home)'}, ...mergeFlag, ...approvalFlags},
	examples: [['ccmuster unpack app.tar.gz --cwd ~/src/app', 'The project has another path here']],
	load: async () => import('../keeping/unpack.js'),
};

const deleteCommand: Command = {
	name: 'delete',
	operands: '<session…>',
	summary: 'Remove a session for good',
	details: ['It goes from Claude Code’s files, the prompt history included, and from ccmuster’s index and pins. Memory is left alone. To only get it out of sight, use `hide`.'],
	completes: 'session',
	flags: approvalFlags,
	examples: [['ccmuster delete 3543aa67 --dry-run', 'List the files that would go']],
	load: async () => import('../keeping/delete.js'),
};

export const keepingCommands: Command[] = [keep, move, pack, unpack, deleteCommand];
