import type {LanguageFn} from 'highlight.js';

type Language = {names: string[]; load: () => Promise<{default: LanguageFn}>};

// Each is a chunk of its own: all of highlight.js takes 200 ms to load.
const languages: Language[] = [
	{names: ['bash', 'sh', 'shell', 'zsh', 'console'], load: async () => import('highlight.js/lib/languages/bash')},
	{names: ['c', 'h'], load: async () => import('highlight.js/lib/languages/c')},
	{names: ['cpp', 'cc', 'hpp', 'c++'], load: async () => import('highlight.js/lib/languages/cpp')},
	{names: ['csharp', 'cs'], load: async () => import('highlight.js/lib/languages/csharp')},
	{names: ['css', 'scss', 'less'], load: async () => import('highlight.js/lib/languages/css')},
	{names: ['diff', 'patch'], load: async () => import('highlight.js/lib/languages/diff')},
	{names: ['dockerfile', 'docker'], load: async () => import('highlight.js/lib/languages/dockerfile')},
	{names: ['elixir', 'ex', 'exs'], load: async () => import('highlight.js/lib/languages/elixir')},
	{names: ['go', 'golang'], load: async () => import('highlight.js/lib/languages/go')},
	{names: ['graphql', 'gql'], load: async () => import('highlight.js/lib/languages/graphql')},
	{names: ['ini', 'toml', 'env'], load: async () => import('highlight.js/lib/languages/ini')},
	{names: ['java'], load: async () => import('highlight.js/lib/languages/java')},
	{names: ['javascript', 'js', 'jsx', 'mjs', 'cjs'], load: async () => import('highlight.js/lib/languages/javascript')},
	{names: ['json', 'jsonc', 'jsonl'], load: async () => import('highlight.js/lib/languages/json')},
	{names: ['kotlin', 'kt'], load: async () => import('highlight.js/lib/languages/kotlin')},
	{names: ['lua'], load: async () => import('highlight.js/lib/languages/lua')},
	{names: ['makefile', 'make'], load: async () => import('highlight.js/lib/languages/makefile')},
	{names: ['markdown', 'md'], load: async () => import('highlight.js/lib/languages/markdown')},
	{names: ['php'], load: async () => import('highlight.js/lib/languages/php')},
	{names: ['powershell', 'ps1'], load: async () => import('highlight.js/lib/languages/powershell')},
	{names: ['python', 'py'], load: async () => import('highlight.js/lib/languages/python')},
	{names: ['ruby', 'rb'], load: async () => import('highlight.js/lib/languages/ruby')},
	{names: ['rust', 'rs'], load: async () => import('highlight.js/lib/languages/rust')},
	{names: ['scala'], load: async () => import('highlight.js/lib/languages/scala')},
	{names: ['sql', 'psql'], load: async () => import('highlight.js/lib/languages/sql')},
	{names: ['swift'], load: async () => import('highlight.js/lib/languages/swift')},
	{names: ['typescript', 'ts', 'tsx', 'mts'], load: async () => import('highlight.js/lib/languages/typescript')},
	{names: ['xml', 'html', 'svg', 'vue', 'svelte'], load: async () => import('highlight.js/lib/languages/xml')},
	{names: ['yaml', 'yml'], load: async () => import('highlight.js/lib/languages/yaml')},
];

/** By a fence's label or a file's extension. */
export function findLanguage(name: string): Language | undefined {
	return languages.find(({names}) => names.includes(name.toLowerCase()));
}
