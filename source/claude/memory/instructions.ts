// The CLAUDE.md files, rules and imports that go into a prompt, in the prompt's order.
import path from 'node:path';
import {realPath, statIfExists} from '../../basics/files.js';
import {asArray, asText} from '../../basics/json.js';
import {expandHome} from '../../basics/paths.js';
import {system} from '../../platform/current.js';
import {findCheckout} from '../paths.js';
import type {SettingsLayer} from '../state/settings.js';
import {ancestors, hasProjectFolder} from './agent-folders.js';
import {parseFrontMatter, splitFrontMatter} from './front-matter.js';
import {
	proseLines, readMarkdown, readMarkdownTree, visibleLines, type MarkdownFile,
} from './markdown.js';

export type InstructionLayer = {
	path: string;
	source: 'managed' | 'user' | 'project' | 'local' | 'auto';
	/** How many `@path` imports lead to this file. */
	depth: number;
	/** The size of what is injected, which leaves out front matter and comments. */
	lines: number;
	characters: number;
	/** For a rule with `paths:`, the patterns. It is loaded only once the agent reads a file that matches. */
	onlyFor?: string[];
	/** Why the file is not loaded. */
	problem?: string;
};

type Candidate = {file: MarkdownFile; source: InstructionLayer['source']; isRule?: boolean};

type ImportWalk = {cwd?: string; seen: Set<string>; isExcluded: (file: string) => boolean};

const importDepthLimit = 4;

/** The instructions of a session started in `cwd`. Without one, only those that apply everywhere. */
export async function readInstructionLayers(claudeDir: string, cwd: string | undefined, settings: SettingsLayer[]): Promise<InstructionLayer[]> {
	const candidates = [
		...existingFile('managed', path.join(system.managedDirectory, 'CLAUDE.md')),
		...managedSetting(settings),
		...ruleFiles('managed', path.join(system.managedDirectory, '.claude/rules')),
		...existingFile('user', path.join(claudeDir, 'CLAUDE.md')),
		...ruleFiles('user', path.join(claudeDir, 'rules')),
		...cwd === undefined ? [] : projectCandidates(claudeDir, cwd),
	];
	const walk: ImportWalk = {cwd, seen: new Set(), isExcluded: await createExclusionTest(settings)};
	const layers: InstructionLayer[] = [];
	for (const candidate of candidates) {
		const onlyFor = candidate.isRule ? await readRulePaths(candidate.file) : undefined;
		layers.push(...withImports(candidate, 0, walk).map(layer => ({...layer, onlyFor})));
	}

	return layers;
}

function projectCandidates(claudeDir: string, cwd: string): Candidate[] {
	const checkout = findCheckout(cwd);
	const directories = ancestors(cwd).reverse();
	const found = directories.flatMap(directory => {
		// A worktree inside the main checkout has its own copy of whatever is committed, so it takes only CLAUDE.local.md from there.
		const isShadowed = directory === checkout?.mainRoot && directory !== checkout.root;
		const local = existingFile('local', path.join(directory, 'CLAUDE.local.md'));
		return isShadowed ? local : [...committedCandidates(claudeDir, directory), ...local];
	});
	if (found.some(candidate => !candidate.isRule)) {
		return found;
	}

	// AGENTS.md is loaded only where there is no CLAUDE.md.
	const fallbacks = directories.flatMap(directory => [path.join(directory, 'AGENTS.md'), path.join(directory, '.claude/AGENTS.md')]);
	return [...found, ...fallbacks.flatMap(file => existingFile('project', file))];
}

function committedCandidates(claudeDir: string, directory: string): Candidate[] {
	const inClaudeFolder = hasProjectFolder(directory, claudeDir)
		? [...existingFile('project', path.join(directory, '.claude/CLAUDE.md')), ...ruleFiles('project', path.join(directory, '.claude/rules'))]
		: [];
	return [...existingFile('project', path.join(directory, 'CLAUDE.md')), ...inClaudeFolder];
}

function withImports({file, source}: Candidate, depth: number, walk: ImportWalk): InstructionLayer[] {
	const real = realPath(file.path);
	if (walk.seen.has(real)) {
		return [];
	}

	walk.seen.add(real);
	const visible = visibleLines(file.text);
	const text = visible.map(row => row.text).join('\n').trim();
	const isExcluded = source !== 'managed' && walk.isExcluded(file.path);
	const isExternal = depth > 0 && (source === 'project' || source === 'local') && !file.path.startsWith(path.join(walk.cwd ?? '', path.sep));
	const problem = file.problem
		?? (isExcluded ? 'claudeMdExcludes names it' : undefined)
		?? (isExternal ? 'an import from outside the directory needs approval' : undefined);
	const imports = problem === undefined && depth < importDepthLimit ? proseLines(visible).flatMap(row => findImports(row.text, file.path)) : [];
	return [
		{
			path: file.path, source, depth, lines: text === '' ? 0 : text.split('\n').length, characters: text.length, problem,
		},
		...[...new Set(imports)].flatMap(target => withImports({file: readMarkdown(target), source}, depth + 1, walk)),
	];
}

function findImports(text: string, importer: string): string[] {
	return [...text.replaceAll(/<!--.{0,2000}?-->/g, '').matchAll(/(?:^|\s)@((?:\\ |\S)+)/g)].flatMap(match => {
		const written = expandHome(match[1]!.replace(/#.*/, '').replaceAll(String.raw`\ `, ' '));
		// The full stop in “See @notes.md.” ends the sentence, and is not part of the name.
		const candidates = [written, written.replace(/\.$/, '')].map(name => path.resolve(path.dirname(importer), name));
		const target = candidates.find(file => statIfExists(file)?.isFile());
		return target === undefined || /\.(?:png|jpe?g|gif|webp|pdf|zip)$/i.test(target) ? [] : [target];
	});
}

async function readRulePaths(file: MarkdownFile): Promise<string[] | undefined> {
	const {frontMatter} = splitFrontMatter(file.text);
	if (frontMatter === undefined) {
		return undefined;
	}

	const {fields} = await parseFrontMatter(frontMatter);
	const patterns = [fields.paths].flat().flatMap(pattern => asText(pattern) ?? []);
	return patterns.every(pattern => pattern === '**') ? undefined : patterns;
}

async function createExclusionTest(settings: SettingsLayer[]): Promise<ImportWalk['isExcluded']> {
	const patterns = settings.flatMap(layer => asArray(layer.values.claudeMdExcludes).flatMap(pattern => asText(pattern) ?? []));
	if (patterns.length === 0) {
		return () => false;
	}

	const {default: picomatch} = await import('picomatch');
	const matches = picomatch(patterns, {dot: true});
	return file => matches(file);
}

function managedSetting(settings: SettingsLayer[]): Candidate[] {
	return settings.flatMap(layer => {
		const text = layer.scope === 'managed' ? asText(layer.values.claudeMd) : undefined;
		return text === undefined ? [] : [{file: {path: layer.path, text}, source: 'managed'}];
	});
}

function existingFile(source: InstructionLayer['source'], file: string): Candidate[] {
	return statIfExists(file) ? [{file: readMarkdown(file), source}] : [];
}

function ruleFiles(source: InstructionLayer['source'], folder: string): Candidate[] {
	return readMarkdownTree(folder).map(file => ({file, source, isRule: true}));
}
