import path from 'node:path';
import process from 'node:process';
import {pipeline} from 'node:stream/promises';
import {UserError, describeError, exitCodes, isSystemError} from '../../basics/errors.js';
import {isDirectory, realPath} from '../../basics/files.js';
import {expandHome} from '../../basics/paths.js';
import {isNameTaken, temporaryPrefix, writeNewFile} from '../../basics/safe-writes.js';
import {formatPath, plural} from '../../basics/wording.js';
import type {Session} from '../../catalog/session.js';
import {isWithin} from '../../claude/paths.js';
import {totalBytes} from '../../keeping/archive/manifest.js';
import {planPack, streamArchive, type PackPlan} from '../../keeping/archive/pack.js';
import {removeLeftoversIn} from '../../keeping/files.js';
import {formatBytes} from '../../render/text/format.js';
import {line} from '../../render/text/line.js';
import {flagValue, usageError, type Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {note, printLines, warn} from '../output.js';
import {withWorkspace} from '../with-workspace.js';
import {describeSession, listFirst} from './approval.js';

export async function run(invocation: Invocation): Promise<number> {
	const {flags, profiles} = invocation;
	const output = findOutput(invocation);
	const plan = planPack(profiles, await chooseSessions(invocation), {withMemory: flags.has('memory')});
	const {sessions, files} = plan.manifest;
	const notes = files.filter(({name}) => name.startsWith('memory/')).length;
	const contents = `${plural(sessions.length, 'session')}${flags.has('memory') ? ` and ${plural(notes, 'memory file')}` : ''} (${formatBytes(totalBytes(files))} before compression)`;
	if (plan.leftOut.length > 0) {
		warn('These are left out, because an archive takes no file of their kind or name:');
		note(...listFirst(plan.leftOut, file => formatPath(file)));
	}

	const memories = plan.memoryFolders.filter(folder => isDirectory(folder)).map(folder => `The memory files are from ${formatPath(folder)}.`);
	const caution = 'The archive holds unredacted text, with any secret that the sessions saw.';
	if (flags.has('dry-run')) {
		await printLines([`Pack ${contents}:`, ...listFirst(sessions, session => describeSession(session)), ...memories, caution].map(text => line(text)));
		return exitCodes.done;
	}

	await (output === undefined ? pipeline(streamArchive(plan), process.stdout, {end: false}) : writeArchive(plan, output));
	note(`Packed ${contents}${output === undefined ? '' : ` into ${formatPath(output)}`}.`, ...memories, caution);
	return exitCodes.done;
}

/** Nothing stands for stdout. */
function findOutput(invocation: Invocation): string | undefined {
	const given = flagValue(invocation, 'output') ?? '-';
	if (given === '-') {
		if (process.stdout.isTTY && !invocation.flags.has('dry-run')) {
			throw usageError({...invocation, words: []}, 'An archive cannot be shown on a terminal. Add --output FILE, or a pipe.');
		}

		return undefined;
	}

	const file = realPath(expandHome(given));
	if (invocation.profiles.some(({claudeDir, dataDir}) => isWithin(file, claudeDir) || isWithin(file, dataDir))) {
		throw new UserError(`${given} is among Claude Code’s or ccmuster’s own files.`, 'Write the archive somewhere else.');
	}

	// A killed `pack` leaves a hidden part of its archive, or a second name for all of it.
	removeLeftoversIn(invocation.flags.has('dry-run') ? [] : [path.dirname(file)], temporaryPrefix);
	if (isNameTaken(file)) {
		throw new UserError(`${given} already exists.`, 'Choose another name, or replace it with `> FILE` in place of --output.');
	}

	return file;
}

async function chooseSessions(invocation: Invocation): Promise<Session[]> {
	const project = flagValue(invocation, 'project');
	if (project === undefined && invocation.words.length === 0) {
		throw usageError(invocation, 'Say which sessions to pack, or add --project DIR.');
	}

	const sessions = project === undefined ? [] : await findProjectSessions(invocation, realPath(expandHome(project)));
	for (const reference of invocation.words) {
		const session = await findSession(invocation, reference);
		if (!isPackable(session)) {
			const reason = session.path === undefined ? 'Claude Code’s clean-up deleted its transcript' : 'its transcript names no directory';
			throw new UserError(`“${session.title}” cannot be packed: ${reason}.`, `\`ccmuster show ${session.id}\` prints what is left of it.`);
		}

		sessions.push(session);
	}

	return [...new Map(sessions.map(session => [session.id, session])).values()];
}

async function findProjectSessions(invocation: Invocation, directory: string): Promise<Session[]> {
	const all = await withWorkspace(invocation, ({catalog}) => catalog.sessions());
	const sessions = all.filter(session => isPackable(session) && (isWithin(session.cwd!, directory) || isWithin(session.project!, directory)));
	if (sessions.length === 0) {
		throw new UserError(`No session belongs to ${formatPath(directory)}.`, '`ccmuster list` shows the project of each session.', exitCodes.nothingFound);
	}

	return sessions;
}

function isPackable(session: Session): boolean {
	return session.path !== undefined && session.cwd !== undefined;
}

async function writeArchive(plan: PackPlan, file: string): Promise<void> {
	try {
		await writeNewFile(file, streamArchive(plan));
	} catch (error) {
		const {path: culprit = file} = error as NodeJS.ErrnoException;
		const isAboutOutput = isSystemError(error) && path.dirname(culprit) === path.dirname(file);
		throw isAboutOutput ? new UserError(`${formatPath(file)} was not written: ${describeError(error)}.`, 'Check that its folder exists and has room.') : error;
	}
}
