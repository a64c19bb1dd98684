// Homes with agents in them, for the tests of memory and of the doctor.
import fs from 'node:fs';
import path from 'node:path';
import {execa} from 'execa';
import {Catalog} from '../../source/catalog/catalog.js';
import {listAgents} from '../../source/memory/agents.js';
import {ConfigReader} from '../../source/memory/config-reader.js';
import {createHome} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';

/** The recording, with the git roots and empty folders that git could not keep. */
export async function recordedHome() {
	const home = createHome().stage('recorded-memory');
	await git(home, 'work/shop-api', 'init');
	await git(home, 'work/blog', 'init');
	fs.mkdirSync(home.at('work/shop-api/.claude/agent-memory/security-auditor'));
	fs.mkdirSync(home.at(home.staged('.claude/projects/-home-ana-work-blog/memory')));
	return home;
}

/** A home in which one session ran in `work/app`, with these files below the home. */
export function homeWith(files = {}) {
	const home = createHome();
	ranIn(home, 'work/app');
	for (const [name, content] of Object.entries(files)) {
		home.write(name, content);
	}

	return home;
}

export function ranIn(home, directory) {
	return new Transcript(home, {cwd: home.at(directory)}).prompt('Hello').reply('Hello.').save();
}

export function definition(name, ...keys) {
	return ['---', `name: ${name}`, 'description: Does its job', ...keys, '---', 'Consult your memory, and update it.', ''].join('\n');
}

export function numbered(count) {
	return Array.from({length: count}, (_, index) => `- entry ${index + 1}\n`).join('');
}

export function link(home, name, target) {
	fs.mkdirSync(path.dirname(home.at(name)), {recursive: true});
	fs.symlinkSync(home.at(target), home.at(name));
}

export function git(home, directory, ...args) {
	return execa('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {cwd: home.at(directory), env: home.env, extendEnv: false});
}

/** Each finding as `severity check path`, with the path from the home. */
export async function diagnose(home, options) {
	const findings = await home.json(['doctor'], options);
	return findings.map(finding => `${finding.severity} ${finding.check} ${path.relative(home.path, finding.path)}`).sort();
}

/** What the picker works from. */
export async function withAgents(home, use) {
	const profiles = [await home.profile()];
	const catalog = new Catalog(profiles);
	try {
		return await catalog.use(async () => {
			await catalog.refresh(() => undefined);
			const configReader = new ConfigReader({profiles, catalog});
			return use({configReader, agents: await listAgents(configReader)});
		});
	} finally {
		catalog.close();
	}
}

/** Adds the attachments that say what a run was given. Without an index, there is no snapshot of the prompt. */
export function give(transcript, {directory, index, files}) {
	if (files) {
		const listed = Object.entries(files).map(([file, content]) => ({path: file, type: 'Project', content}));
		transcript.message({type: 'attachment', attachment: {type: 'instructions', files: listed}});
	}

	const prompt = `Work.\n\n# Persistent Agent Memory\n\nYour memory is at \`${directory}/\`.\n\n## MEMORY.md\n\n${index}`;
	return index === undefined ? transcript : transcript.message({type: 'attachment', attachment: {type: 'prompt_snapshot', systemPrompt: [prompt, 'More.']}});
}

/** Commits all that is in a directory, making it a repository first if need be. */
export async function commitAll(home, directory = 'work/app') {
	await git(home, directory, 'init', '--quiet');
	await git(home, directory, 'add', '--all');
	await git(home, directory, 'commit', '--message', 'Change');
}

/** A worktree of `work/app` in which a session has run. It gives the path from the home. */
export async function addWorktree(home, name) {
	const directory = `work/app/.claude/worktrees/${name}`;
	await git(home, 'work/app', 'worktree', 'add', home.at(directory));
	ranIn(home, directory);
	return directory;
}

/** Adds a Write call to a transcript, and writes the file. */
export function wrote(transcript, home, name, content) {
	home.write(name, content);
	return transcript.tool('Write', {file_path: home.at(name), content}, 'File created', {toolUseResult: {type: 'create', filePath: home.at(name), content}});
}
