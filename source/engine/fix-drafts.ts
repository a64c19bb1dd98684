// Decides where a session that fixes memory starts, and with which prompt.
// Claude may edit user memory from anywhere without asking, but a project's memory only when it starts in that project.
import path from 'node:path';
import process from 'node:process';
import {isDirectory} from '../basics/files.js';
import {plural} from '../basics/wording.js';
import {numberLines, readMarkdown} from '../claude/memory/markdown.js';
import {autoMemoryFolder, memoryFolderName, memoryRoot} from '../claude/memory/memory-folders.js';
import {findProjectRoot} from '../claude/paths.js';
import type {Finding} from '../doctor/finding.js';
import {describeOwner} from '../doctor/owners.js';
import type {Draft} from '../fleet/launch/new-session.js';
import type {Agent} from '../memory/agents.js';
import type {ConfigReader} from '../memory/config-reader.js';
import {describeFile} from '../memory/detail.js';
import {
	findingsPrompt, notePrompt, type Destination, type NoteFix,
} from '../render/prompts/fix.js';

export type FixRequest = {findings: Finding[]} | {note: string; fix: NoteFix};

/** `left` are the findings that belong to another directory, or did not fit in the prompt. */
export function draftForFindings(findings: Finding[], defaultClaudeDir: string): {draft: Draft; left: Finding[]} {
	const leader = findings.find(({owner}) => owner?.directory !== undefined)?.owner ?? findings[0]!.owner;
	const {directory, claudeDir = defaultClaudeDir} = leader ?? {};
	const here = findings.filter(({owner}) => (owner?.directory ?? directory) === directory && (owner?.claudeDir ?? claudeDir) === claudeDir);
	const {prompt, included} = findingsPrompt(here, (file, line) => numberLines(readMarkdown(file).text)[line - 1]?.text);
	const fixed = new Set(here.slice(0, included));
	return {
		draft: {purpose: `Fix ${plural(included, 'finding')}`, prompt, cwd: directory ?? process.cwd(), claudeDir},
		left: findings.filter(finding => !fixed.has(finding)),
	};
}

export async function draftForNote(configReader: ConfigReader, agents: Agent[], agent: Agent, {note, fix}: {note: string; fix: NoteFix}): Promise<Draft> {
	const {claudeDir, directory} = describeOwner(agent);
	// A user's note is checked against the project in which its agent last ran.
	const cwd = [directory, ...agent.runs.map(run => run.cwd)].find(folder => isDirectory(folder)) ?? process.cwd();
	const destinations = listDestinations(configReader, agents.filter(other => other !== agent), claudeDir, cwd).filter(({path}) => path !== agent.key);
	const prompt = notePrompt(await describeFile(configReader, agent, note), fix, destinations);
	const verb = {correct: 'Correct', move: 'Move', shorten: 'Shorten'}[fix.action];
	return {purpose: `${verb} ${path.basename(note)}`, prompt, cwd, claudeDir};
}

function listDestinations(configReader: ConfigReader, agents: Agent[], claudeDir: string, cwd: string): Destination[] {
	const project = findProjectRoot(cwd);
	const memories = agents.flatMap(({name, definition, place}): Destination[] => {
		const scope = definition?.isUsed ? definition.scope : undefined;
		if (scope === undefined || place.claudeDir !== claudeDir || (place.cwd ?? cwd) !== cwd) {
			return [];
		}

		const folder = path.join(memoryRoot(scope, scope === 'user' ? claudeDir : cwd), memoryFolderName(name));
		return [{path: folder, readers: `the agent ${name}, in ${scope === 'user' ? 'every' : 'this'} project`}];
	});
	return [
		{path: path.join(project, 'CLAUDE.md'), readers: 'every session and agent in this project, and my team through git'},
		{path: path.join(claudeDir, 'CLAUDE.md'), readers: 'every session and agent of mine, in every project'},
		{path: autoMemoryFolder(claudeDir, project, configReader.settingsAt({claudeDir, cwd})), readers: 'auto memory: my sessions and their agents in this project'},
		...memories,
	];
}
