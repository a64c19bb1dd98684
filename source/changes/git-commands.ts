// The git commands in a shell command line. It is parsed as a shell would, so `grep "git commit"` holds none.
import {forEachChild, parse, type Command, type SyntaxNode, type Word} from 'unbash';

export type GitCommand = {
	subcommand: string;
	/** The words after the subcommand, without their quotes. */
	args: string[];
	/** The here-document or here-string that it was given. */
	input?: string;
	/** What `cd` and `git -C` were given before it, in order. */
	directories: string[];
};

// These run the command that follows their own options.
const wrappers = new Set(['command', 'env', 'exec', 'nice', 'nohup', 'sudo', 'timeout', 'xargs']);
const shells = new Set(['bash', 'sh', 'zsh']);
const gitOptionsWithValue = new Set(['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env']);

/** `tool` is Bash or PowerShell. */
export function parseGitCommands(commandLine: string, tool: string): GitCommand[] {
	const found: GitCommand[] = [];
	const directories: string[] = [];
	const visit = (node: SyntaxNode) => {
		// A substitution among a command's words runs before the command.
		forEachChild(node, visit);
		if (node.type !== 'Command' || !node.name) {
			return;
		}

		const [program = '', ...args] = withoutWrapper([node.name, ...node.args].map(word => word.type === 'Word' ? wordText(word) : word.text));
		if (program === 'cd' && args[0] !== undefined) {
			directories.push(args[0]);
		} else if (shells.has(programName(program)) && /^-\w*c$/.test(args[0] ?? '')) {
			visit(parse(args[1] ?? ''));
		} else if (programName(program) === 'git') {
			found.push({...readGitArguments(args, directories), input: readInput(node)});
		}
	};

	visit(parse(tool === 'PowerShell' ? powerShellAsBash(commandLine) : commandLine));
	return found;
}

function programName(word: string): string {
	return word.split(/[\\/]/).at(-1)!.replace(/\.exe$/i, '');
}

function withoutWrapper(words: string[]): string[] {
	return wrappers.has(words[0]!) ? words.slice(Math.max(0, words.findIndex(word => programName(word) === 'git'))) : words;
}

function readGitArguments(words: string[], earlierDirectories: string[]): GitCommand {
	const directories = [...earlierDirectories];
	let index = 0;
	while (words[index]?.startsWith('-')) {
		if (words[index] === '-C') {
			directories.push(words[index + 1] ?? '');
		}

		index += gitOptionsWithValue.has(words[index]!) ? 2 : 1;
	}

	return {subcommand: words[index] ?? '', args: words.slice(index + 1), directories};
}

/** Claude passes a long message as `"$(cat <<'EOF' … EOF)"`, which stands for the here-document. */
function wordText(word: Word): string {
	const [quoted] = word.parts ?? [];
	const [part] = quoted?.type === 'DoubleQuoted' ? quoted.parts : [quoted];
	const command = part?.type === 'CommandExpansion' ? part.script?.commands[0]?.command : undefined;
	const input = command?.type === 'Command' && command.name?.value === 'cat' ? readInput(command) : undefined;
	return input ?? word.value;
}

function readInput({suffix}: Command): string | undefined {
	return suffix.find(part => part.type === 'HereDoc')?.body.text ?? suffix.find(part => part.type === 'HereString')?.target?.value;
}

/** A simple command reads the same in both shells, but for here-strings, the call operator and the escape character. */
function powerShellAsBash(commandLine: string): string {
	return commandLine.replaceAll(/@(['"])\r?\n([^]*?)\r?\n\1@|(?<=^|[;\n] *)& |[\\`]/g, (match, _, hereString?: string) => {
		if (hereString !== undefined) {
			return `'${hereString.replaceAll('\'', String.raw`'\''`)}'`;
		}

		return {'`': '\\', '\\': '\\\\'}[match] ?? '';
	});
}
