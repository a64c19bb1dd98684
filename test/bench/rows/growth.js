// What ten times the notes, or the pins, cost. Start-up is included, so work that grows in a line stays under ten times.
import {randomUUID} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {Subject, filesIn} from '../subject.js';
import {median, repeat, timed} from '../timing.js';

export async function * growth({scratch, runs}) {
	const compare = async (command, [small, large]) => {
		const measure = async subject => median(await repeat(runs, async () => timed(async () => {
			const rows = await subject.json([command]);
			if (rows.length === 0) {
				throw new Error(`${command} found nothing.`);
			}
		})));
		return {value: await measure(large), baseline: await measure(small), target: 10};
	};

	const memories = [await withNotes(scratch, 200), await withNotes(scratch, 2000)];
	for (const command of ['learned', 'doctor']) {
		yield {label: `${command} with 2,000 notes`, against: '200 notes', ...await compare(command, memories)};
	}

	yield {label: 'list with 1,000 pins', against: '100 pins', ...await compare('list', [await withPins(scratch, 100), await withPins(scratch, 1000)])};
}

async function withPins(scratch, count) {
	const home = path.join(scratch, `pins-${count}`);
	const subject = new Subject(path.join(home, '.claude'), home);
	const ids = Array.from({length: count}, () => randomUUID());
	for (const sessionId of ids) {
		const prompt = {type: 'user', message: {content: 'Keep this'}, uuid: randomUUID(), parentUuid: null, sessionId, cwd: home, timestamp: new Date().toISOString()};
		write(path.join(subject.claudeDir, 'projects/pins', `${sessionId}.jsonl`), `${JSON.stringify(prompt)}\n`);
	}

	// Pinning each with the command would take minutes, so the first pin's record is copied.
	await subject.run(['pin', ids[0]]);
	const record = filesIn(home).find(file => file.endsWith(path.join('pins', `${ids[0]}.json`)));
	for (const id of ids.slice(1)) {
		fs.copyFileSync(record, record.replace(ids[0], id));
	}

	const pinned = await subject.json(['list', 'is:pinned']);
	if (pinned.length !== count) {
		throw new Error(`${pinned.length} of ${count} sessions are pinned.`);
	}

	return subject;
}

/** A memory with this many notes, and a session that added each one's line to MEMORY.md. */
async function withNotes(scratch, count) {
	const home = path.join(scratch, `notes-${count}`);
	const subject = new Subject(path.join(home, '.claude'), home);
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

function write(file, text) {
	fs.mkdirSync(path.dirname(file), {recursive: true});
	fs.writeFileSync(file, text);
}
