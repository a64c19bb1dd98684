// Each script asks `completion --line`, whose answer is `words`, `directory` or `file`, and then a candidate a line.
// None of them evaluates or expands what comes back.

const bash = `_ccmuster() {
	local kind candidate
	COMPREPLY=()
	{
		read -r kind
		while IFS= read -r candidate; do COMPREPLY+=("$candidate"); done
	} < <(command ccmuster completion bash --line "\${COMP_LINE:0:COMP_POINT}" --word "$2" 2>/dev/null)
	case $kind in
		directory) compopt -o dirnames 2>/dev/null ;;
		file) compopt -o default 2>/dev/null ;;
	esac
	return 0
}
complete -F _ccmuster ccmuster
`;

const zsh = `_ccmuster() {
	local -a answer=("\${(@f)$(command ccmuster completion zsh --line "\${(j: :)words[1,CURRENT]}" 2>/dev/null)}")
	local -a candidates=("\${(@)answer[2,-1]}")
	case $answer[1] in
		directory) compset -P '--*='; _files -/ ;;
		file) compset -P '--*='; _files ;;
		*) _describe ccmuster candidates ;;
	esac
}
compdef _ccmuster ccmuster
`;

const fish = String.raw`function __ccmuster_complete
	set -l typed (commandline --current-process --cut-at-cursor | string collect)
	set -l answer (command ccmuster completion fish --line "$typed" 2>/dev/null)
	switch "$answer[1]"
		case directory
			__fish_complete_directories (commandline --current-token --cut-at-cursor)
		case file
			__fish_complete_path (commandline --current-token --cut-at-cursor)
		case words
			string join -- \n $answer[2..]
	end
end
complete --command ccmuster --erase
complete --command ccmuster --no-files --arguments '(__ccmuster_complete)'
`;

export const scripts = {bash, zsh, fish};

export type Shell = keyof typeof scripts;
