// The benchmark: `npm run bench -- --help`.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {writeFleet} from './corpus/fleet.js';
import {readOptions} from './options.js';
import {printFigure, printHeading} from './report.js';
import {busy, hour, idleStay, newWait, status} from './rows/all-day.js';
import {archive} from './rows/archive.js';
import {growth} from './rows/growth.js';
import {index} from './rows/index.js';
import {keys} from './rows/keys.js';
import {append, reader} from './rows/large.js';
import {launch} from './rows/launch.js';
import {relevance} from './rows/relevance.js';
import {handOver, idle, memory} from './rows/resting.js';
import {answers, search} from './rows/search.js';
import {Subject, bytesIn} from './subject.js';

// In the order that they run. Each yields figures for report.js.
const rows = {index, launch, search, answers, relevance, keys, memory, idle, status, 'new-wait': newWait, 'idle-stay': idleStay, busy, hour, 'hand-over': handOver, reader, append, archive, growth};

const options = readOptions(Object.keys(rows));
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ccm-bench-')));
process.on('exit', () => fs.rmSync(scratch, {recursive: true, force: true, maxRetries: 5}));
// A signal would skip the exit handler that removes gigabytes.
for (const signal of ['SIGINT', 'SIGTERM']) {
	process.on(signal, () => process.exit(130));
}

const {claudeDir, needles} = options.claudeDir ? {claudeDir: options.claudeDir, needles: []} : corpusAt(options.corpus ?? path.join(scratch, 'corpus'));
const subject = new Subject(claudeDir, path.join(scratch, 'home'));
const bench = {...options, scratch, subject, needles, peaks: new Map()};

console.log(`${os.availableParallelism()} × ${os.cpus()[0]?.model}, ${Math.round(os.totalmem() / (2 ** 30))} GiB, ${os.type()}, Node ${process.versions.node}, load ${os.loadavg()[0].toFixed(1)}`);
console.log(`${claudeDir}: ${Math.round(bytesIn(subject.transcripts()) / 1e6)} MB of transcripts\n`);
printHeading();
for (const [name, row] of Object.entries(rows).filter(([name]) => options.only.includes(name))) {
	try {
		if (![index, reader, append, archive, growth].includes(row)) {
			await learnSessions();
		}

		for await (const figure of row(bench)) {
			printFigure(figure);
		}
	} catch (error) {
		console.error(`${name} broke: ${error.message}`);
		process.exitCode = 1;
	}
}

function corpusAt(home) {
	if (!fs.existsSync(home)) {
		console.error(`Generating ${options.sessionCount} sessions…`);
		writeFleet(home, options.sessionCount);
	}

	return {claudeDir: path.join(home, '.claude'), needles: JSON.parse(fs.readFileSync(path.join(home, 'needles.json'), 'utf8'))};
}

/** This also makes the index, if its row did not run. */
async function learnSessions() {
	bench.sessions ??= await subject.json(['list']);
	bench.isTenTimes = bench.sessions.length >= 10_000;
	bench.word ??= needles[0]?.needle ?? bench.sessions.at(-1).title.split(/\P{L}+/u).toSorted((a, b) => b.length - a.length)[0];
}
