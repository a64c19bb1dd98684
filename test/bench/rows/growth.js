// What ten times the notes cost. Start-up is included, so work that grows in a line stays under ten times.
import {randomUUID} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {Subject} from '../subject.js';
import {median, repeat, timed} from '../timing.js';

export async function * growth({scratch, runs}) {
	const [small, large] = [await withNotes(scratch, 200), await withNotes(scratch, 2000)];
	for (const command of ['learned', 'doctor']) {
		const measure = async subject => median(await repeat(runs, async () => timed(async () => {
			const rows = await subject.json([command]);
			if (rows.length === 0) {
				throw new Error(`${command} found nothing.`);
			}
		})));
		yield {label: `${command} with 2,000 notes`, value: await measure(large), baseline: await measure(small), against: '200 notes', target: 10};
	}
}

/** A memory with this many notes, and a session that added each one's line to MEMORY.md. */
async function withNotes(scratch, count) {
	const home = path.join(scratch, `notes-${count}`);
	const subject = new Subject(path.join(home, '.claude'), home);
	const write = (file, text) => {
		fs.mkdirSync(path.dirname(file), {recursive: true});
		fs.writeFileSync(file, text);
	};

	const filePath = path.join(subject.claudeDir, 'agent-memory/keeper/MEMORY.md');
	const heading = '# Notes\n';
	const records = [{type: 'user', message: {content: 'Take notes'}}];
	let index = heading;
	for (let number = 0; number < count; number++) {
		const [id, added] = [`toolu_${number}`, `${heading}- [Note ${number}](note-${number}.md) — a fact about webhook retries\n`];
		// Claude Code records the earlier text only while a file is small.
		const toolUseResult = {filePath, oldString: heading, newString: added, originalFile: index.length < 10_000 ? index : null};
		records.push(
			{type: 'assistant', message: {content: [{type: 'tool_use', id, name: 'Edit', input: {file_path: filePath, old_string: heading, new_string: added}}]}},
			{type: 'user', message: {content: [{type: 'tool_result', tool_use_id: id, content: 'ok'}]}, toolUseResult},
		);
		index = index.replace(heading, added);
		write(path.join(filePath, `../note-${number}.md`), `Retry webhook ${number} twice.\n`);
	}

	const sessionId = randomUUID();
	const lines = records.map((record, position) => JSON.stringify({
		...record, uuid: `u${position}`, parentUuid: position === 0 ? null : `u${position - 1}`, sessionId, cwd: home, timestamp: new Date(position * 1000).toISOString(),
	}));
	write(filePath, index);
	write(path.join(subject.claudeDir, 'projects/notes', `${sessionId}.jsonl`), `${lines.join('\n')}\n`);
	await subject.run(['index']);
	return subject;
}
