// What ccmuster answers about the recordings, in a form that is the same on every system.
import path from 'node:path';
import {projectFolderName} from '../../source/claude/paths.js';
import {root} from './home.js';

export const answersFile = path.join(root, 'test/fixtures/answers.txt');

export const recordings = ['recorded-sessions', 'recorded-memory', 'recorded-fleet'];

/** `json` runs a command and gives its rows. */
export async function collectAnswers(home, json) {
	const describe = (...fields) => fields.join(' | ')
		.replaceAll(home.path, '~').replaceAll(projectFolderName(home.path), '-HOME').replaceAll('\\', '/');
	const sections = [
		[['list'], row => describe(row.id, row.kind, row.cwd, row.project, row.title)],
		// An uncertain interruption is left out, because it depends on when this machine booted.
		[['restore', '--dry-run'], row => row.certain ? describe(row.id, row.reason) : []],
		[['list', 'distroless'], row => describe(row.id)],
		[['list', 'file:invoice.js'], row => describe(row.id)],
		[['agents'], row => describe(row.agent, row.scope, row.project, row.directory, row.notes.length)],
		[['learned'], row => describe(row.agent, row.path, row.session, row.kind)],
		[['doctor'], row => describe(row.check, row.severity, row.path, row.line)],
	];
	const lines = [];
	for (const [args, describeRow] of sections) {
		const rows = await json(args);
		lines.push(`# ${args.join(' ')}`, ...rows.flatMap(row => describeRow(row)).sort(), '');
	}

	return lines.join('\n');
}
