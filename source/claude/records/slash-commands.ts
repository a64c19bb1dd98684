// `history.jsonl` does not say whether a slash command is built in, so the built-in ones are listed here.
const builtIn = new Set(`add-dir agents background branch btw bug cd clear color compact config context copy cost diff doctor effort
	exit export fast feedback fork goal help hooks ide keybindings login logout mcp memory model new output-style permissions plan plugin
	plugins quit recap release-notes rename reset resume rewind sandbox skills stats status statusline tasks terminal-setup theme todos
	upgrade usage vim`.split(/\s+/));

// These commands pass their arguments to the model, as in `/plan add caching`, unless those only control the command, as in `/goal clear`.
const taskCommand = /^\/(?:goal|loop|plan|ultraplan)\s+(?!(?:cancel|clear|none|off|open|reset|stop)$)\S/;

const bareExits = new Set(['exit', 'quit', ':q', ':q!', ':wq', ':wq!']);

/** Whether a line of history was said to the model, unlike a built-in or a `!` command. */
export function isPrompt(typed: string): boolean {
	const text = typed.trim();
	return text !== '' && !text.startsWith('!') && !bareExits.has(text) && (!isBuiltIn(text) || carriesTask(text));
}

export function isBuiltIn(typed: string): boolean {
	return builtIn.has(commandName(typed) ?? '');
}

export function carriesTask(typed: string): boolean {
	return taskCommand.test(typed);
}

/** Whether a typed line ends the session or switches to another. */
export function isExitCommand(typed: string): boolean {
	const text = typed.trim();
	return bareExits.has(text) || ['exit', 'quit', 'clear', 'new', 'reset', 'branch', 'fork', 'resume', 'background'].includes(commandName(text) ?? '');
}

/** The name that a `/rename` gives. */
export function parseRenameCommand(typed: string): string | undefined {
	return /^\/rename\s+(\S.*)/.exec(typed.trim())?.[1];
}

function commandName(text: string): string | undefined {
	return /^\/([\w-]+)(?:\s|$)/.exec(text)?.[1];
}
