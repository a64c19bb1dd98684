// Claude Code's command line: how to resume, and which flags a resume forgets.
import path from 'node:path';
import {statIfExists} from '../../basics/files.js';
import {jobId} from '../state/jobs.js';

export type LaunchFlags = {
	/** The flags to replay, each followed by its values, such as `['--add-dir', '/work/shop']`. */
	kept: string[][];
	/** The names of flags that were given, but whose values are unsafe to store or to replay. */
	withheld: string[];
};

type FlagRule = {takes: 'nothing' | 'one' | 'many'; value?: 'path' | 'tools' | 'word' | 'beta'};

export const bypassFlag = '--dangerously-skip-permissions';

const toolList: FlagRule = {takes: 'many', value: 'tools'};
const word: FlagRule = {takes: 'one', value: 'word'};
const bare: FlagRule = {takes: 'nothing'};

const replayableFlags = new Map<string, FlagRule>([
	['--add-dir', {takes: 'many', value: 'path'}],
	['--mcp-config', {takes: 'many', value: 'path'}],
	['--plugin-dir', {takes: 'one', value: 'path'}],
	['--settings', {takes: 'one', value: 'path'}],
	['--betas', {takes: 'many', value: 'beta'}],
	...['--allowedTools', '--allowed-tools', '--disallowedTools', '--disallowed-tools', '--tools'].map(name => [name, toolList] as const),
	...['--effort', '--fallback-model', '--setting-sources', '--autocompact'].map(name => [name, word] as const),
	...['--strict-mcp-config', '--restricted', '--safe-mode', '--bare', '--disable-slash-commands'].map(name => [name, bare] as const),
	...['--chrome', '--no-chrome', '--ide', '--brief', '--verbose', '--ax-screen-reader'].map(name => [name, bare] as const),
]);

// A resume loses nothing by leaving these out: Claude Code restores them, or they only say how one launch begins or prints.
// `--append-system-prompt` is not among them, since it comes back only until the next compaction.
const harmlessToOmit = new Set([
	...'--model --agent --name -n --worktree -w --tmux'.split(' '),
	...'--resume -r --continue -c --session-id --fork-session --from-pr --teleport'.split(' '),
	...'--print -p --input-format --output-format --include-partial-messages --include-hook-events --replay-user-messages'.split(' '),
]);

// The permission modes that Claude Code restores by itself. It records the mode only for a session in a terminal.
const restoredModes = new Set(['acceptEdits', 'plan', 'manual', 'default', 'dontAsk']);

// These flags take free text, which may itself look like a flag.
const takesText = new Set(['--system-prompt', '--append-system-prompt', '--agents', '--json-schema', '--name', '-n']);

const takesOneWord = new Set(['--model', '--agent', '--resume', '-r', '--session-id', '--permission-mode']);

/**
Sorts a command line's flags into those to replay, with their paths made absolute, and those that are only named.
The result is stored, so it never holds a prompt or inline JSON.
*/
export function readLaunchFlags(argv: string[], cwd: string): LaunchFlags {
	const kept = new Map<string, string[]>();
	const withheld = new Set<string>();
	const rest = [...argv];
	for (let argument = rest.shift(); argument !== undefined && argument !== '--'; argument = rest.shift()) {
		const [, name = argument, inline] = /^(--[^=]+)=(.*)$/s.exec(argument) ?? [];
		const rule = replayableFlags.get(name);
		if (rule) {
			const given = inline === undefined ? rest.splice(0, valueCount(rule, rest)) : [inline];
			const values = given.flatMap(value => safeValue(rule, value, cwd) ?? []);
			if (values.length < given.length || (given.length === 0 && rule !== bare)) {
				withheld.add(name);
			}

			if (values.length > 0 || rule === bare) {
				kept.set(JSON.stringify([name, values]), [name, ...values]);
			}
		} else {
			const value = inline ?? (takesText.has(name) ? rest.shift() : rest[0]);
			for (const lost of lostFlag(name, value, argv.includes('-p') || argv.includes('--print'))) {
				withheld.add(lost);
			}
		}
	}

	return {kept: [...kept.values()], withheld: [...withheld]};
}

/**
The same for a command line whose words were joined with spaces, as `ps` gives it on macOS. There a prompt cannot be told from the
flags after it: in `claude --tools Read explain --add-dir /`, the last three words may all be the prompt. So flags are replayed only
up to the first word that could be free text, and the rest are named.
*/
export function readJoinedLaunchFlags(commandLine: string, cwd: string): LaunchFlags {
	// A rule such as `Bash(git push:*)` is one word.
	const [, ...words] = commandLine.match(/(?:\([^()]*\)|\S)+/g) ?? [];
	// A wrapper script, or Claude Code run by Node, has a second path before its arguments.
	if (path.isAbsolute(words[0] ?? '') && statIfExists(words[0]!)?.isFile()) {
		words.shift();
	}

	let clearCount = 0;
	while (clearCount < words.length) {
		const rest = words.slice(clearCount + 1);
		const values = rest.slice(0, valueCount({takes: 'many'}, rest));
		if (!isUnambiguous(words[clearCount]!, values, cwd)) {
			break;
		}

		clearCount += 1 + values.length;
	}

	const {kept, withheld} = readLaunchFlags(words.slice(0, clearCount), cwd);
	const unclear = readLaunchFlags(words.slice(clearCount), cwd);
	return {kept, withheld: [...new Set([...withheld, ...unclear.kept.map(([name]) => name!), ...unclear.withheld])]};
}

/** Whether the words between a flag and the next one can only be its values. */
function isUnambiguous(argument: string, following: string[], cwd: string): boolean {
	const [, name, inline] = /^(--?[\w-]+)(?:=(.*))?$/.exec(argument) ?? [];
	if (name === undefined || name === '--' || takesText.has(name)) {
		return false;
	}

	const values = inline === undefined ? following : [inline, ...following];
	const rule = replayableFlags.get(name);
	if (!rule) {
		return values.length <= (takesOneWord.has(name) ? 1 : 0);
	}

	// An empty value, as in `--tools ""`, leaves no word at all.
	const count = {nothing: 0, one: 1, many: Math.max(1, values.length)}[rule.takes];
	return values.length === count && values.every(value => safeValue(rule, value, cwd) !== undefined);
}

export function resumeArguments(sessionId: string, {fork, name}: {fork?: boolean; name?: string}): string[] {
	return ['--resume', sessionId, ...fork ? ['--fork-session'] : [], ...name === undefined ? [] : ['-n', name]];
}

/** Starts a background session's process again. After a power cut, `attach` alone may fail the first time. */
export function respawnArguments(sessionId: string): string[] {
	return ['respawn', jobId(sessionId)];
}

/** Opens a background session in this terminal. */
export function attachArguments(sessionId: string): string[] {
	return ['attach', jobId(sessionId)];
}

/** Adds a headless prompt. The prompt is an operand, not the value of `-p`, so one that begins with a dash must follow `--`. */
export function withPrompt(args: string[], prompt: string): string[] {
	return prompt.startsWith('-') ? [...args, '-p', '--', prompt] : ['-p', prompt, ...args];
}

/** Leaves out a permission bypass, in each of its spellings. */
export function withoutBypass(args: string[]): string[] {
	const startsPair = (index: number) => args[index] === '--permission-mode' && args[index + 1] === 'bypassPermissions';
	const isBypass = (argument: string) => argument === bypassFlag || argument === '--permission-mode=bypassPermissions';
	return args.filter((argument, index) => !isBypass(argument) && !startsPair(index) && !startsPair(index - 1));
}

function lostFlag(name: string, value: string | undefined, isHeadless: boolean): string[] {
	if (name === '--permission-mode') {
		return value === 'bypassPermissions' ? [bypassFlag] : (restoredModes.has(value ?? '') && !isHeadless ? [] : [name]);
	}

	return /^(?:-[a-z]|--[a-z][a-z\d-]{1,50})$/i.test(name) && !harmlessToOmit.has(name) ? [name] : [];
}

function valueCount({takes}: FlagRule, rest: string[]): number {
	if (takes !== 'many') {
		return takes === 'one' ? 1 : 0;
	}

	const nextFlag = rest.findIndex(argument => argument.startsWith('-'));
	return nextFlag === -1 ? rest.length : nextFlag;
}

/**
The value to store, or undefined if it is not of the flag's kind. A flag that takes many values also swallows a prompt after it:
in `--add-dir docs "fix the tests"`, the prompt is dropped because it is no existing path.
*/
function safeValue(rule: FlagRule, value: string, cwd: string): string | undefined {
	if (rule.value === 'path') {
		const file = path.resolve(cwd, value);
		return value !== '' && statIfExists(file) ? file : undefined;
	}

	if (rule.value === 'beta') {
		return /^[a-z][\w,-]*\d$/.test(value) ? value : undefined;
	}

	const isValid = rule.value === 'word'
		? /^[\w,.:@/[\]-]*$/.test(value)
		: value.replaceAll(/\([^)]*\)/g, '').split(/[\s,]+/).every(tool => /^(?:(?:[A-Z*]|mcp__)[\w*-]*|default)?$/.test(tool));
	return isValid ? value : undefined;
}
