import {restoreTargets} from '../../config/config.js';
import {jsonFlag, type Command} from '../command.js';

const resume: Command = {
	name: 'resume',
	operands: '<session> [-- claude args…]',
	summary: 'Resume a session in its own directory, without the picker',
	details: ['A session is its id, the start of its id, or its name. If it is already open or its directory is gone, you are asked first. A running background session is attached.'],
	completes: 'session',
	flags: {
		fork: {description: 'Continue in a copy, under a new id'},
		name: {value: 'NAME', description: 'Give it this name'},
		cwd: {value: 'DIR', completes: 'directory', description: 'Run in this directory instead of its own'},
		force: {description: 'Do not ask: resume it even if it is already open, or here if its directory is gone'},
		'no-replay': {description: 'Do not reuse the flags that it was started with'},
		print: {description: 'Only print the shell command'},
		json: {description: 'Only print the command, as a JSON object'},
	},
	passesOn: true,
	examples: [
		['ccmuster resume nightly-dep-audit', 'By name, from any directory'],
		['ccmuster resume 3543aa67 --fork --name experiment -- --model opus', 'Try something in a copy'],
	],
	load: async () => import('../fleet/resume.js'),
};

const restore: Command = {
	name: 'restore',
	operands: '[-- claude args…]',
	summary: 'Reopen the sessions that a reboot or crash interrupted',
	details: ['It needs no set-up beforehand. Each session gets a tmux window or, without tmux, a tab of this terminal, and none is opened twice. Sessions pinned with --restore are offered too.'],
	completes: 'session',
	flags: {
		yes: {description: 'Reopen those that were certainly interrupted, without asking'},
		'dry-run': {description: 'Only list them'},
		limit: {value: 'N', description: 'With --yes, reopen at most N (default: 12)'},
		in: {value: 'WHERE', choices: [...restoreTargets], description: 'Open them in tmux, in this terminal or in a named one, or print the commands'},
		layout: {value: 'NAME', choices: ['single', 'original'], description: 'In tmux: one session for all, or the windows they were in (default: single)'},
		'no-tmux': {description: 'Use openCommand from the configuration, or print the commands'},
		dismiss: {description: 'Stop offering to restore the given sessions, or all of them'},
		...jsonFlag,
	},
	passesOn: true,
	examples: [
		['ccmuster restore', 'Choose from a checklist'],
		['ccmuster restore --in terminal', 'Use tabs of this terminal, even if tmux is installed'],
		['ccmuster restore --yes --layout original', 'Put each back into its own tmux window'],
		['ccmuster restore --dismiss', 'Leave them all closed'],
	],
	load: async () => import('../fleet/restore.js'),
};

const rename: Command = {
	name: 'rename',
	operands: '<session> <name>',
	summary: 'Name a session without launching Claude Code',
	details: ['The transcript is not touched. ccmuster stores the name, and passes it to Claude Code at the next resume.'],
	completes: 'session',
	flags: {clear: {description: 'Remove a name that has not been passed to Claude Code yet'}, ...jsonFlag},
	examples: [['ccmuster rename 3543aa67 nightly-dep-audit', 'By the start of its id']],
	load: async () => import('../fleet/labels.js'),
};

const hide: Command = {
	name: 'hide',
	operands: '<session…>',
	summary: 'Leave sessions out of lists, searches and restore',
	details: ['Nothing is deleted, and `ccmuster list is:hidden` shows them.'],
	completes: 'session',
	flags: jsonFlag,
	examples: [['ccmuster hide 3543aa67 "old spike"', 'Two at once']],
	load: async () => import('../fleet/labels.js'),
};

const unhide: Command = {
	name: 'unhide',
	operands: '<session…>',
	summary: 'Show hidden sessions again',
	completes: 'session',
	flags: jsonFlag,
	examples: [['ccmuster unhide 3543aa67', 'By the start of its id']],
	load: async () => import('../fleet/labels.js'),
};

const pin: Command = {
	name: 'pin',
	operands: '<session>',
	summary: 'Protect a session from Claude Code’s clean-up',
	details: ['Claude Code deletes a transcript after cleanupPeriodDays (30), named or not. A pinned one stays searchable and can still be resumed.'],
	completes: 'session',
	flags: {restore: {description: 'Also reopen it at every restore'}, 'no-restore': {description: 'Stop reopening it at every restore'}, ...jsonFlag},
	examples: [['ccmuster pin nightly-dep-audit --restore', 'Keep it, and bring it back after every reboot']],
	load: async () => import('../fleet/pin.js'),
};

const unpin: Command = {
	name: 'unpin',
	operands: '<session>',
	summary: 'Let a pinned session expire again',
	completes: 'session',
	flags: {force: {description: 'Do not ask, even if the pin holds the only copy'}, ...jsonFlag},
	examples: [['ccmuster unpin nightly-dep-audit', 'By name']],
	load: async () => import('../fleet/unpin.js'),
};

const hooks: Command = {
	name: 'hooks',
	operands: 'install|remove',
	summary: 'Install hooks in Claude Code that record exactly which sessions are open',
	details: ['The hooks tell a deliberate quit from a shutdown, and record the launch flags that a resume forgets. The rest of settings.json stays as it is.'],
	subcommands: {install: 'Add SessionStart and SessionEnd hooks to settings.json', remove: 'Remove them'},
	flags: jsonFlag,
	examples: [['ccmuster hooks install', 'Once, and again if ccmuster or Node moves']],
	load: async () => import('../fleet/hooks.js'),
};

const service: Command = {
	name: 'service',
	operands: 'install|add|run|list|remove [session] [-- claude args…]',
	summary: 'Restore at login, or supervise a headless session, with systemd or launchd',
	subcommands: {
		install: 'Run `restore --yes` at login',
		add: 'Send a session a prompt now, at each login and, with --every, on a schedule',
		run: 'Run a supervised session once, as its unit does',
		list: 'Show each service’s state and log',
		remove: 'Undo `add` for a session, or with no session undo `install`',
	},
	completes: 'session',
	flags: {
		prompt: {value: 'TEXT', description: 'add, run: the prompt to send each time'},
		every: {value: 'TIME', description: 'add: repeat at this interval, such as 1h. run: do nothing unless it is due'},
		'env-file': {value: 'PATH', completes: 'file', description: 'add, run: a file of environment variables, such as an API key'},
		'dangerously-skip-permissions': {description: 'add, run: skip all permission prompts; only for a sandbox'},
		'retry-delay': {value: 'TIME', description: 'run: the wait before the first retry, doubled each time (default: 5s)'},
		in: {value: 'WHERE', choices: restoreTargets.filter(target => target !== 'print'), description: 'install: where to open the sessions'},
		hooks: {description: 'install: add the hooks too, without asking'},
		print: {description: 'install, add: print the service file and write nothing'},
		platform: {value: 'NAME', choices: ['systemd', 'launchd'], description: 'install, add: the service manager'},
		...jsonFlag,
	},
	passesOn: true,
	examples: [
		['ccmuster service install --hooks', 'Restore your sessions at every login'],
		['ccmuster service add nightly-dep-audit --prompt "Audit again" --every 1d', 'A daily job that remembers its earlier runs'],
	],
	load: async () => import('../fleet/service.js'),
};

export const fleetCommands: Command[] = [resume, restore, rename, hide, unhide, pin, unpin, hooks, service];
