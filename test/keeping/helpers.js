// A session with one file of every kind that Claude Code leaves, and ways to look at a whole home.
import fs from 'node:fs';
import path from 'node:path';
import {projectFolderName} from '../../source/claude/paths.js';
import {createHome} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';

export const read = file => fs.readFileSync(file, 'utf8');

/** Its temporary folder is its own too, because `delete` looks there. */
export function createKeepingHome() {
	const home = createHome();
	home.env.CLAUDE_CODE_TMPDIR = home.at('tmp');
	return home;
}

export function projectFolder(home, directory) {
	return path.join(home.claudeDir, 'projects', projectFolderName(directory));
}

/** `word` is in every one of its files. */
export function writeFullSession(home, word, options) {
	const session = new Transcript(home, {slug: `plan-of-${word}`, ...options});
	const {id} = session;
	const output = home.write(session.path.replace('.jsonl', '/tool-results/b1.txt'), `output ${word}`);
	session.prompt(`Work on ${word}`).tool('Bash', {command: 'make'}, `Full output saved to: ${output}`).reply(`Done with ${word}.`).leave().typed(`Work on ${word}`).save();
	session.run('reviewer', {agentId: 'a1'}).prompt(`Review ${word}`).save();
	home.write(`.claude/tasks/${id}/1.json`, JSON.stringify({id: '1', subject: `task ${word}`, status: 'pending'}));
	home.write(`.claude/plans/plan-of-${word}.md`, `# plan ${word}`);
	home.write(`.claude/file-history/${id}/0a1b@v1`, `backup ${word}`);
	return session;
}

export function writeOldSessions(home, count, days, options) {
	return Array.from({length: count}, (_, index) => {
		const time = Date.now() - (days * 86_400_000);
		const session = new Transcript(home, {time, ...options}).prompt(`Chapter ${index}`).reply('Drafted.').leave().save();
		fs.utimesSync(session.path, new Date(time), new Date(time));
		return session;
	});
}

/** The content of every file under a folder, by its path from there. */
export function snapshot(folder) {
	const names = fs.existsSync(folder) ? fs.readdirSync(folder, {recursive: true}) : [];
	const files = names.filter(name => fs.lstatSync(path.join(folder, name)).isFile()).sort();
	return Object.fromEntries(files.map(name => [name, fs.readFileSync(path.join(folder, name), 'latin1')]));
}

export function filesWith(home, word) {
	return Object.entries(snapshot(home.path)).filter(([name, text]) => text.includes(word) || name.includes(word)).map(([name]) => name);
}
