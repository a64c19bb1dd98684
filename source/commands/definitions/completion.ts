import type {Command} from '../command.js';

export const completion: Command = {
	name: 'completion',
	operands: 'bash|zsh|fish',
	summary: 'Print the script that gives a shell tab completion',
	details: ['It completes commands, flags, and the names of sessions and agents. Names come from the index as it is, so tab never waits for indexing.'],
	subcommands: {bash: 'For bash', zsh: 'For zsh, after compinit', fish: 'For fish'},
	flags: {
		line: {value: 'TEXT', description: 'For the script’s own use: print what could end this command line'},
		word: {value: 'TEXT', description: 'For the script’s own use: the end of the line that bash will replace'},
	},
	examples: [
		['eval "$(ccmuster completion bash)"', 'In ~/.bashrc'],
		['eval "$(ccmuster completion zsh)"', 'In ~/.zshrc, after compinit'],
		['ccmuster completion fish | source', 'In ~/.config/fish/config.fish'],
	],
	load: async () => import('../completion/run.js'),
};
