// The variables that Claude Code gives the commands it runs. When ccmuster is one of those, it must not pass them on.
import process from 'node:process';

/** These describe the session that runs the command. A `claude` that inherits them writes no history. */
const sessionVariables = [
	'CLAUDECODE',
	'CLAUDE_CODE_CHILD_NOTES_DIR',
	'CLAUDE_CODE_CHILD_SESSION',
	'CLAUDE_CODE_ENTRYPOINT',
	'CLAUDE_CODE_MESSAGING_SOCKET',
	'CLAUDE_CODE_SESSION_ATTENDED',
	'CLAUDE_CODE_SESSION_ID',
	'CLAUDE_JOB_DIR',
	'CLAUDE_PID',
	'CLAUDE_PROJECT_DIR',
];

/** The user or another tool could have set these, so they count only inside Claude Code, and only with the value that it gives them. */
const toolVariables: Record<string, RegExp> = {
	AI_AGENT: /^claude/,
	CLAUDE_CODE_EXECPATH: /./,
	CLAUDE_CODE_MESSAGING_TOKEN: /./,
	CLAUDE_EFFORT: /./,
	COREPACK_ENABLE_AUTO_PIN: /^0$/,
	GIT_EDITOR: /^true$/,
	NoDefaultCurrentDirectoryInExePath: /^1$/,
};

/** The names to remove from our environment before starting Claude Code, tmux or a terminal. */
export function childSessionVariables(): string[] {
	const {env} = process;
	const inherited = env.CLAUDECODE === undefined ? [] : Object.keys(toolVariables).filter(name => toolVariables[name]!.test(env[name] ?? ''));
	return [...sessionVariables, ...inherited];
}
