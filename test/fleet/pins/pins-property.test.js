// Whatever happens to a pinned session, what ccmuster saw of it can be searched, read and resumed, or the pin says that it cannot.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import {expect, onTestFinished, test, vi} from 'vitest';
import {findResumeTarget, findSessionTranscripts, withKeptFiles} from '../../../source/catalog/kept.js';
import {readSession} from '../../../source/catalog/load-session.js';
import {listTranscripts} from '../../../source/claude/layout.js';
import {holdsOnlyCopy, pin, createPinProblemFinder, putBack, syncPins} from '../../../source/fleet/pins/pins.js';
import {createHome} from '../../helpers/home.js';

const id = '00000001-0000-4000-8000-000000000000';
const hasSecondFileSystem = fs.existsSync('/dev/shm') && fs.statSync('/dev/shm').dev !== fs.statSync(os.tmpdir()).dev;
const read = file => fs.readFileSync(file, 'utf8');
const wordsIn = files => files.flatMap(file => read(file).match(/(?:said|ran|saved)\d+\./g) ?? []);
const systemError = code => Object.assign(new Error(code), {code, syscall: 'write'});

class World {
	folder = 'first';
	count = 0;
	/** Seen by a look that finished, and by one that met a full disk. */
	promised = new Set();
	glimpsed = new Set();
	/** What the user edited away, which must not come back. */
	erased = new Set();

	constructor(claudeDir, dataDir) {
		this.profile = {claudeDir, dataDir, cacheDir: `${dataDir}-cache`, keptDir: path.join(dataDir, 'kept')};
		this.projects = path.join(claudeDir, 'projects');
		this.say();
		pin(this.profile, readSession([this.profile], id));
		this.look();
	}

	at(rest) {
		return path.join(this.projects, this.folder, id + rest);
	}

	liveFiles() {
		return listTranscripts(this.projects).files.map(file => file.path);
	}

	/** As Claude Code appends: by name, which makes a new file if the old one was swept. Its bookkeeping lines repeat. */
	append(file, kind) {
		const word = `${kind}${++this.count}.`;
		const record = {type: 'user', uuid: `id-${this.count}`, sessionId: id, timestamp: '2026-01-01T00:00:00Z', message: {role: 'user', content: word}};
		fs.mkdirSync(path.dirname(file), {recursive: true});
		fs.appendFileSync(file, `{"type":"permission-mode","permissionMode":"default"}\n${JSON.stringify(record)}\n`);
		// The file system's own clock is too coarse to order these.
		fs.utimesSync(file, this.count, this.count);
		return word;
	}

	say() {
		const isLinked = fs.statSync(this.at('.jsonl'), {throwIfNoEntry: false})?.nlink > 1;
		const word = this.append(this.at('.jsonl'), 'said');
		// A link needs no look.
		if (isLinked && this.promised.size > 0 && !this.wasKilled) {
			this.promised.add(word);
		}
	}

	run() {
		this.say();
		this.append(this.at('/subagents/agent-a.jsonl'), 'ran');
	}

	saveOutput() {
		this.say();
		this.append(this.at(`/tool-results/${this.count}.txt`), 'saved');
	}

	sweep(...rests) {
		for (const rest of rests) {
			fs.rmSync(this.at(rest), {recursive: true, force: true});
		}
	}

	move() {
		const from = path.dirname(this.at(''));
		this.folder = `moved-${++this.count}`;
		fs.renameSync(from, path.dirname(this.at('')));
	}

	/** As a sync tool or a backup does: a new file with all of the old one. */
	replace() {
		if (fs.existsSync(this.at('.jsonl'))) {
			const text = read(this.at('.jsonl'));
			fs.rmSync(this.at('.jsonl'));
			fs.writeFileSync(this.at('.jsonl'), text);
		}
	}

	/** As `sed -i` does, or as an editor that writes in place. Each turn is two lines. */
	edit(change, isInPlace, rest = '.jsonl') {
		this.look();
		const file = this.at(rest);
		const turns = fs.existsSync(file) ? read(file).match(/.*\n.*\n/g) : [];
		const isLinked = turns.length > 0 && fs.statSync(file).nlink > 1;
		const isWhole = turns.length > 0 && wordsIn(this.keptFiles().filter(kept => kept.endsWith(id + rest))).length === turns.length;
		const isUncertain = this.wasKilled || this.glimpsed.size > 0;
		// Once the conversation has gone on in the kept file, a cut cannot be told from that.
		if (isUncertain || turns.length < (change === 'scrub' ? 1 : 2) || (change !== 'scrub' && this.wasCutShort)) {
			return;
		}

		const index = {scrub: turns.length >> 1, cutStart: 0, cutEnd: turns.length - 1}[change];
		const [word] = turns[index].match(/(?:said|ran)\d+\./) ?? [];
		const edited = turns.with(index, change === 'scrub' ? turns[index].replace(word, 'x'.repeat(word?.length)) : '');
		if (!isInPlace || (isLinked && !isWhole)) {
			fs.rmSync(file);
		}

		fs.writeFileSync(file, edited.join(''));
		fs.utimesSync(file, ++this.count, this.count);
		this.promised.delete(word);
		this.erased.add(word);
		this.look();
	}

	keptFiles() {
		return listTranscripts(this.profile.keptDir).files.map(file => file.path);
	}

	sync() {
		const before = this.liveFiles().map(file => read(file));
		syncPins([this.profile]);
		expect(this.liveFiles().map(file => read(file))).toEqual(before);
	}

	/** After `steps` changes to the disk, one write is cut short and nothing more is done, not even clearing up. */
	kill(steps) {
		this.wasKilled = true;
		this.sabotage(['writeSync', 'renameSync', 'linkSync', 'rmSync', 'mkdirSync', 'futimesSync', 'writeFileSync'], steps, 'EINTR');
	}

	fillDisk(steps) {
		const words = wordsIn(this.liveFiles());
		this.glimpsed = new Set([...this.glimpsed, ...words]);
		this.sabotage(['writeSync', 'mkdirSync'], steps, 'ENOSPC');
		const kept = wordsIn(this.keptFiles());
		expect(words.every(word => kept.includes(word)) || createPinProblemFinder(this.profile)(id) !== undefined).toBe(true);
	}

	sabotage(calls, steps, code) {
		const spies = calls.map(call => {
			const real = fs[call];
			return vi.spyOn(fs, call).mockImplementation((...args) => {
				if (steps-- > 0) {
					return real(...args);
				}

				if (call === 'writeSync' && steps === -1 && Buffer.isBuffer(args[1])) {
					real(...args.with(3, args[3] >> 1));
				}

				throw systemError(code);
			});
		});
		try {
			this.sync();
		} finally {
			for (const spy of spies) {
				spy.mockRestore();
			}
		}
	}

	look() {
		this.sync();
		this.promised = new Set([...this.promised, ...wordsIn(this.liveFiles())]);
		const searched = wordsIn(withKeptFiles(this.profile, listTranscripts(this.projects)).files.map(file => file.path));
		expect(searched).toEqual(expect.arrayContaining([...this.promised]));
		expect([...searched, ...wordsIn(this.keptFiles())].filter(word => this.erased.has(word))).toEqual([]);
		expect(findSessionTranscripts(this.profile, id)).toHaveLength(1);
		this.expectWhole(findSessionTranscripts(this.profile, id)[0]);

		const trouble = createPinProblemFinder(this.profile)(id);
		const isLost = [...this.glimpsed].some(word => !searched.includes(word));
		expect(isLost ? ['incomplete'] : [undefined, this.glimpsed.size > 0 ? 'incomplete' : undefined]).toContain(trouble);
		const live = wordsIn(this.liveFiles());
		expect(searched.every(word => live.includes(word)) || holdsOnlyCopy(this.profile, id)).toBe(true);
	}

	resume() {
		this.look();
		const session = readSession([this.profile], id);
		const target = findResumeTarget(session);
		putBack(this.profile, session);
		this.folder = path.basename(path.dirname(listTranscripts(this.projects).files.find(({role}) => role === 'session').path));
		this.expectWhole(target === id ? this.at('.jsonl') : target);
		expect(wordsIn(this.liveFiles())).toEqual(expect.arrayContaining([...this.promised].filter(word => word.startsWith('saved'))));
		if (target !== id) {
			this.promised.add(this.append(target, 'said'));
			this.wasCutShort = true;
		}
	}

	/** Every promised turn is a record that parses. Unless the conversation has forked, each is there once and in order. */
	expectWhole(transcript) {
		const said = read(transcript).split('\n').flatMap(line => /^{"type":"user".*"}}$/.test(line) ? JSON.parse(line).message.content : []);
		const promised = [...this.promised].filter(word => word.startsWith('said'));
		expect(said).toEqual(expect.arrayContaining(promised));
		if (!this.wasCutShort && !this.wasKilled) {
			expect(said.filter(word => promised.includes(word))).toEqual(promised.sort((a, b) => a.localeCompare(b, 'en', {numeric: true})));
		}
	}
}

const step = fc.oneof(
	{weight: 4, arbitrary: fc.constantFrom(['say'], ['say'], ['run'], ['saveOutput'])},
	{weight: 3, arbitrary: fc.constantFrom(['sweep', '.jsonl'], ['sweep', '.jsonl', ''], ['sweep', '/tool-results'], ['sweep', ''])},
	{weight: 1, arbitrary: fc.constantFrom(['move'], ['move'], ['replace'])},
	{
		weight: 3, arbitrary: fc.tuple(
			fc.constant('edit'),
			fc.constantFrom('scrub', 'cutStart', 'cutEnd'),
			fc.boolean(),
			fc.constantFrom('.jsonl', '.jsonl', '/subagents/agent-a.jsonl'),
		),
	},
	{weight: 3, arbitrary: fc.constantFrom(['look'], ['look'], ['resume'])},
	{weight: 1, arbitrary: fc.tuple(fc.constant('kill'), fc.nat(8))},
	{weight: 1, arbitrary: fc.tuple(fc.constant('fillDisk'), fc.nat(2))},
);

test.for(['links', 'copies'])('with %s, nothing that was seen is lost unannounced, and nothing that was edited away stays', (kind, {skip}) => {
	skip(kind === 'copies' && !hasSecondFileSystem, 'there is no second file system');
	const home = createHome();
	const data = fs.mkdtempSync(kind === 'copies' ? '/dev/shm/ccm-' : home.at('data-'));
	// No power is cut here, and waiting for the disk would take most of the time.
	const flush = vi.spyOn(fs, 'fsyncSync').mockReturnValue();
	onTestFinished(() => {
		flush.mockRestore();
		fs.rmSync(data, {recursive: true, force: true});
	});
	fc.assert(fc.property(fc.array(step, {maxLength: 30, size: 'max'}), steps => {
		const world = new World(fs.mkdtempSync(home.at('claude-')), fs.mkdtempSync(`${data}/`));
		for (const [name, ...args] of [...steps, ['sweep', '.jsonl', ''], ['resume']]) {
			world[name](...args);
		}
	}), {numRuns: 60});
});
