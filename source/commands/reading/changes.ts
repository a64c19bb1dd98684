import path from 'node:path';
import {exitCodes} from '../../basics/errors.js';
import {readChanges, shellNote} from '../../changes/changes.js';
import {loadRedact} from '../../redaction/redact.js';
import {changesLines} from '../../render/conversation/changes.js';
import {withLibraries} from '../../render/conversation/libraries.js';
import {changesJson} from '../../render/json/changes.js';
import type {Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {note, printJson, printLines} from '../output.js';
import {SecretWatch, outputRenderOptions} from './output.js';

export async function run(invocation: Invocation): Promise<number> {
	const {words: [reference = '', ...paths], flags} = invocation;
	const [session, redact] = await Promise.all([findSession(invocation, reference, {acceptsPath: true}), loadRedact()]);
	const found = await readChanges(session, paths.map(file => file.startsWith('..') ? path.resolve(file) : file));
	const changes = flags.has('redact') ? redact(found) : found;
	const isStat = flags.has('stat');
	const {files, unchanged, commits} = changes;
	if (paths.length > 0 && files.length + unchanged.length === 0) {
		note(`This session changed no file at ${paths.join(' or ')}. Without a path, --stat lists those that it did.`, shellNote);
		return exitCodes.nothingFound;
	}

	if (flags.has('json')) {
		await printJson(changesJson(changes, isStat));
		note(shellNote);
	} else {
		const lines = await withLibraries(() => changesLines(changes, outputRenderOptions(session), isStat));
		await printLines(lines.map(({line}) => line));
	}

	const watch = new SecretWatch(redact, flags.has('redact'));
	watch.see(isStat ? commits : changes);
	watch.report();
	return files.length + commits.length > 0 ? exitCodes.done : exitCodes.nothingFound;
}
