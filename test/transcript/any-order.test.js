// Every reader gives the same answer wherever a result is written relative to its call, and however the file grew.
import fs from 'node:fs';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {readChanges} from '../../source/changes/changes.js';
import {ConfigReader} from '../../source/memory/config-reader.js';
import {findChanges} from '../../source/memory/learned.js';
import {noteCalls} from '../../source/claude/records/note-calls.js';
import {Conversation} from '../../source/transcript/conversation.js';
import {refreshed} from '../catalog/helpers.js';
import {createHome} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';

const note = '.claude/agent-memory/keeper/MEMORY.md';

/** Each takes a number that makes it unique, and gives the arguments of `Transcript#tool`. */
const calls = {
	write: (home, n) => ['Write', {file_path: home.at(`work/app/${n}.js`), content: `file ${n}\n`}, 'File created successfully'],
	failedWrite: (home, n) => ['Write', {file_path: home.at(`work/app/${n}.js`), content: 'no'}, 'Permission to use Write was denied', {isError: true}],
	learn: (home, n) => ['Edit', {file_path: home.at(note), old_string: '# Notes', new_string: `# Notes\n- fact ${n}`}, 'ok'],
	recall: home => ['Read', {file_path: home.at(note)}, '1\t# Notes'],
	commit: (_, n) => ['Bash', {command: `git commit -m "Step ${n}"`}, `[main abcdef${n}] Step ${n}`],
	pullRequest: (_, n) => ['Bash', {command: 'gh pr create'}, `https://example.com/a/b/pull/${n}`],
	shell: (_, n) => ['Bash', {command: `serve ${n}`}, 'Started', {toolUseResult: {backgroundTaskId: `b${n}`}}],
	schedule: (_, n) => ['CronCreate', {cron: '0 * * * *', prompt: `Check ${n}`}, 'Scheduled', {toolUseResult: {id: `c${n}`}}],
};

// `filler` is the length of some thinking before the call. The longest puts a page's end between an early result and its call.
const step = fc.record({call: fc.constantFrom(...Object.keys(calls)), isEarly: fc.boolean(), filler: fc.constantFrom(1, 1, 70_000)});
const steps = fc.array(step, {minLength: 3, maxLength: 9});

/** The same records twice: in order, and with the early results moved before their call and its thinking. */
function writeLines(home, script) {
	const transcript = new Transcript(home).prompt('Go');
	const moved = [...transcript.records];
	for (const [index, {call, isEarly, filler}] of script.entries()) {
		transcript.reply({type: 'thinking', thinking: 'x'.repeat(filler)}).tool(...calls[call](home, index));
		const [thinking, use, result] = transcript.records.slice(-3);
		moved.push(...isEarly ? [result, thinking, use] : [thinking, use, result]);
	}

	moved.push(transcript.reply('Shall I go on?').records.at(-1));
	const [inOrder, reordered] = [transcript.records, moved].map(records => records.map(record => `${JSON.stringify(record)}\n`));
	return {path: transcript.path, id: transcript.id, inOrder, reordered};
}

const offsets = new Set(['key', 'start', 'end', 'at']);

const withoutOffsets = answer => JSON.parse(JSON.stringify(answer, (key, value) => offsets.has(key) ? undefined : value));

/** Writes the parts one after another, with a refresh of the index and of an open reader after each. */
async function answersAfter(home, {path, id}, parts) {
	const profile = await home.profile();
	fs.rmSync(profile.cacheDir, {recursive: true, force: true});
	home.write(path, '');
	const conversation = new Conversation(path);
	let catalog;
	let items;
	for (const part of parts) {
		catalog?.close();
		fs.appendFileSync(path, part.join(''));
		catalog = await refreshed(profile);
		conversation.pages.refresh();
		items = [...conversation];
	}

	const [session] = catalog.withIds([id]);
	const {modifiedAt, size, ...summary} = session;
	const answers = withoutOffsets({
		show: items,
		changes: await readChanges(session),
		learned: findChanges(new ConfigReader({profiles: [profile], catalog})),
		knew: [...noteCalls(path)],
		index: {summary, edits: catalog.edits(''), reads: catalog.reads()},
	});
	catalog.close();
	return answers;
}

test('neither a result before its call nor a refresh at any line changes an answer', async () => {
	await fc.assert(fc.asyncProperty(steps, fc.array(fc.nat(), {minLength: 1, maxLength: 3}), async (script, cuts) => {
		const home = createHome();
		const written = writeLines(home, script);
		const {inOrder, reordered} = written;
		const expected = await answersAfter(home, written, [inOrder]);
		const count = name => script.filter(({call}) => call === name).length;
		expect(expected.show.filter(({result}) => result)).toHaveLength(script.length);
		expect(expected.changes.commits).toHaveLength(count('commit'));
		expect(expected.learned).toHaveLength(count('learn'));
		expect(expected.index.edits).toHaveLength(count('learn') + count('write'));

		const ends = [...cuts.map(cut => cut % reordered.length).sort((a, b) => a - b), reordered.length];
		const parts = ends.map((end, index) => reordered.slice(ends[index - 1] ?? 0, end));
		expect(await answersAfter(home, written, parts)).toEqual(expected);
	}), {seed: 20, numRuns: 25});
});

test('a call is not given the result of an earlier call with the same id', () => {
	const transcript = new Transcript(createHome()).prompt('Go').tool('Bash', {command: 'ls'}, 'one', {id: 'call_0'})
		.reply({type: 'tool_use', id: 'call_0', name: 'Bash', input: {command: 'pwd'}}).save();
	expect([...new Conversation(transcript.path)].slice(1).map(({result}) => result?.text)).toEqual(['one', undefined]);
});
