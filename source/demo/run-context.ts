// The attachments in which a run records the memory and the instructions that it was given.
import path from 'node:path';
import type {JsonObject} from '../basics/json.js';
import {findCutOff} from '../claude/memory/cut-off.js';
import {projectFolderName} from '../claude/paths.js';
import {agentFiles} from './content/agents.js';
import {indexOf, demoMemoryFiles} from './content/memories.js';
import {folders, notes} from './content/notes.js';
import type {Step} from './script.js';

type RunContext = {attachments: JsonObject[]; index: {path: string; content: string}};

/** What a run that began `age` ago was given. Its MEMORY.md lacks the notes that are newer, and those that its `steps` go on to write. */
export function createRunContext(agent: string, {home, cwd}: {home: string; cwd: string}, age: number, steps: Step[]): RunContext {
	const place = path.relative(home, cwd).replaceAll(path.sep, '/');
	const folder = Object.values(folders).find(folder => folder.endsWith(`/${agent}`) && [place, ''].includes(folder.replace(/\/?\.claude\/.*/, '')))!;
	const written = new Set(steps.map(step => step.type === 'tool' && step.name === 'Write' ? step.file : undefined));
	const existingNotes = Object.values(notes).filter(note => note.folder === folder && note.age > age && !written.has(`~/${folder}/${note.slug}.md`));
	const {file, content} = indexOf(folder, existingNotes);
	const index = content.split('\n', findCutOff(content, false).lastInjectedLine).join('\n') || 'Your MEMORY.md is currently empty.';
	const project = place.split('/', 2).join('/');
	const types = new Map([
		['.claude/CLAUDE.md', 'User'],
		[`${project}/CLAUDE.md`, 'Project'],
		[`${project}/.claude/rules/sql.md`, 'Project'],
		[`.claude/projects/${projectFolderName(path.join(home, project))}/memory/MEMORY.md`, 'AutoMem'],
	]);
	const files = [...agentFiles, ...demoMemoryFiles(home)]
		.filter(file => types.has(file.file) && file.age > age)
		.map(({file, content}) => ({path: path.join(home, file), type: types.get(file), content: content.trim()}));
	const prompt = `# Persistent Agent Memory\n\nYour memory is at \`${path.join(home, folder)}/\`.\n\n## MEMORY.md\n\n${index}`;
	return {
		attachments: [{type: 'instructions', files}, {type: 'prompt_snapshot', systemPrompt: [prompt]}],
		index: {path: path.join(home, file), content},
	};
}
