import {filterHelp} from '../../search/filters/table.js';
import {jsonFlag, type Command} from '../command.js';
import {exactFlag} from './sessions.js';

const agents: Command = {
	name: 'agents',
	aliases: ['who'],
	operands: '[words…]',
	summary: 'List agents and their memories, or find which agents know about a topic',
	details: [
		`Words match anywhere in one memory, as they do in a session. ${filterHelp.memories}`,
		'The bar shows how full MEMORY.md is, against the most that Claude Code loads.',
	],
	flags: {
		all: {description: 'Also list empty memories'},
		limit: {value: 'N', description: 'Print at most N agents'},
		...exactFlag,
		...jsonFlag,
	},
	examples: [
		['ccmuster who webhook retries', 'Which agents have notes on that'],
		['ccmuster agents project:shop-api', 'The agents of one project'],
	],
	load: async () => import('../memory/agents.js'),
};

const memory: Command = {
	name: 'memory',
	operands: '<agent>',
	summary: 'Show an agent’s memory, where it is cut off, and who wrote it',
	details: [
		'A project’s auto memory goes by the name `main`. An agent with several memories shows each, unless the flags choose one.',
		'With --at it shows what the agent was given in that session, which notes it opened and wrote, and what has changed since.',
	],
	completes: 'agent',
	flags: {
		at: {value: 'SESSION', completes: 'session', description: 'What it knew in this session, and what has changed since'},
		run: {value: 'ID', description: 'With --at, only this run of a subagent'},
		project: {value: 'NAME', completes: 'directory', description: 'Only in this project: its name, a path, or . for the current one'},
		scope: {value: 'SCOPE', choices: ['user', 'project', 'local', 'auto'], description: 'Only this scope'},
		...jsonFlag,
	},
	examples: [
		['ccmuster memory code-reviewer --scope user', 'The notes that it takes to every project'],
		['ccmuster memory main --project .', 'The auto memory of this project'],
		['ccmuster memory code-reviewer --at 7792992b', 'What it knew when it ran in that session'],
	],
	load: async () => import('../memory/memory.js'),
};

const learned: Command = {
	name: 'learned',
	operands: '[words…]',
	summary: 'Show what agents have written to their memories, newest first',
	details: [`Each change is a diff, with the session that made it. With words, the changes that hold the most of them are shown. ${filterHelp.memories}`],
	flags: {limit: {value: 'N', description: 'Print at most N changes (default: 50, or all with --json)'}, ...exactFlag, ...jsonFlag},
	examples: [
		['ccmuster learned since:12h', 'What they taught themselves overnight'],
		['ccmuster learned agent:code-reviewer retries', 'Where one agent got that idea'],
	],
	load: async () => import('../memory/learned.js'),
};

const promptFlags = {
	print: {description: 'Print the prompt instead of starting a session'},
	yes: {description: 'Send the prompt without showing it first'},
};

const doctor: Command = {
	name: 'doctor',
	operands: '[check…]',
	summary: 'Find problems with agents, memory and sessions, and say how to fix each',
	details: [
		'It changes nothing. An error means that something is not loaded or cannot be saved, and a warning that it is at risk or wrong. It exits with 1 if it finds either.',
		'Findings of one kind are folded. Name a check to list each of them, or to have --fix take up only those.',
	],
	passesOn: true,
	flags: {
		fix: {description: 'Open Claude Code with the findings as its prompt, which you see and can edit first'},
		project: {value: 'NAME', completes: 'directory', description: 'With --fix, fix this project (default: the current one, or the one that needs it most)'},
		...promptFlags,
		...jsonFlag,
	},
	examples: [
		['ccmuster doctor --fix index-cut-off', 'Have Claude shorten a MEMORY.md that is too long'],
		['ccmuster doctor --json | jq -r \'select(.severity == "error").path\'', 'The files with errors'],
	],
	load: async () => import('../memory/doctor.js'),
};

const handoff: Command = {
	name: 'handoff',
	operands: '<session>',
	summary: 'Start a new session from where another stands',
	details: ['Its first prompt is the page that `show --brief` prints. You see the prompt, and can edit it, before anything is sent.'],
	completes: 'session',
	passesOn: true,
	flags: {
		at: {value: 'AT', description: 'Hand over only the turn of that message'},
		cwd: {value: 'DIR', completes: 'directory', description: 'Start in this directory, instead of the old session’s'},
		redact: {description: 'Mask keys, tokens and passwords (best effort)'},
		...promptFlags,
	},
	examples: [
		['ccmuster handoff auth-refactor', 'Carry on with a small context'],
		['ccmuster handoff auth-refactor -- --model opus', 'The same, with flags for Claude Code'],
	],
	load: async () => import('../memory/handoff.js'),
};

export const memoryCommands: Command[] = [handoff, agents, memory, learned, doctor];
