import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {parseArgs} from 'node:util';

const usage = rows => `Times the built program beside each baseline. It needs tmux, and rg for one row.

  npm run bench -- [flags]

  --sessions N      The size of the generated corpus (default: 1000, which is 1.2 GB).
                    From 10000, the targets are those for ten times the usual size.
  --corpus DIR      Use the corpus there, generating it first if DIR does not exist.
  --claude-dir DIR  Measure this Claude directory instead, such as a home's .claude. It is only read.
  --queries FILE    For the relevance row: lines of {"query": …, "id": …} about that directory's sessions.
  --word WORD       The rare word to search for (default: a needle, or a word of the oldest title).
  --only ROW,ROW    Of: ${rows.join(', ')}.
                    The row named hour takes that long, so it runs only if it is named.
  --runs N          How many runs each median is taken from (default: 7).
  --large MB        The size of the transcript for reader and append (default: 1000).

It exits with 1 after a wrong answer or a row that broke. A missed target is only reported.`;

export function readOptions(rows) {
	try {
		return parse(rows);
	} catch (error) {
		console.error(`${error.message}\nSee \`npm run bench -- --help\`.`);
		process.exit(2);
	}
}

function parse(rows) {
	const names = ['sessions', 'corpus', 'claude-dir', 'queries', 'word', 'only', 'runs', 'large'];
	const {values} = parseArgs({options: {...Object.fromEntries(names.map(name => [name, {type: 'string'}])), help: {type: 'boolean', short: 'h'}}});
	if (values.help) {
		console.log(usage(rows));
		process.exit(0);
	}

	const count = (name, fallback) => {
		demand(/^[1-9]\d*$/.test(values[name] ?? fallback), `--${name} takes a whole number above 0.`);
		return Number(values[name] ?? fallback);
	};

	// Npm runs a script in the package's folder, wherever it was typed.
	const [corpus, claudeDir, queries] = [values.corpus, values['claude-dir'], values.queries].map(folder => folder && path.resolve(process.env.INIT_CWD ?? '.', folder));
	const only = values.only?.split(',') ?? rows.filter(row => row !== 'hour');
	demand(only.every(row => rows.includes(row)), `--only takes ${rows.join(', ')}.`);
	demand(!claudeDir || !(corpus ?? values.sessions), '--claude-dir cannot be combined with --corpus or --sessions.');
	demand(!claudeDir || fs.existsSync(path.join(claudeDir, 'projects')), `${claudeDir} has no projects folder.`);
	demand(!corpus || !fs.existsSync(corpus) || fs.existsSync(path.join(corpus, 'needles.json')), `${corpus} exists, but is not a whole corpus: it has no needles.json.`);
	demand(!queries || fs.existsSync(queries), `${queries} does not exist.`);
	return {corpus, claudeDir, queries, only, word: values.word, sessionCount: count('sessions', 1000), runs: count('runs', 7), largeMegabytes: count('large', 1000)};
}

function demand(condition, message) {
	if (!condition) {
		throw new Error(message);
	}
}
