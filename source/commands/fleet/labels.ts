// `rename`, `hide` and `unhide`.
import {exitCodes} from '../../basics/errors.js';
import type {Session} from '../../catalog/session.js';
import {describeNameClash, rename, setHidden, normalizeName, withCurrentName} from '../../fleet/status/labels.js';
import {shellWord} from '../../platform/shell.js';
import {findProfile} from '../../fleet/status/fleet.js';
import {shortId} from '../../render/text/format.js';
import {usageError, type Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {note, warn} from '../output.js';
import {printOutcome} from './answer.js';

export async function run(invocation: Invocation): Promise<number> {
	return invocation.command.name === 'rename' ? renameSession(invocation) : setSessionsHidden(invocation, invocation.command.name === 'hide');
}

async function renameSession(invocation: Invocation): Promise<number> {
	const {profiles, flags, words: [reference = '', ...words]} = invocation;
	const name = normalizeName(words.join(' '));
	if (flags.has('clear') !== (name === '')) {
		throw usageError(invocation, 'rename takes a session, and then either its new name or --clear.');
	}

	const session = await findNamed(invocation, reference);
	const previous = rename(findProfile(profiles, session), session, name);
	const undo = `To undo, run \`ccmuster rename ${shortId(session.id)} ${previous === undefined ? '--clear' : `-- ${shellWord(previous)}`}\`.`;
	const row = {id: session.id, name: name || undefined, previous: session.name};
	if (name === '') {
		const outcome = previous === undefined ? `“${session.title}” has no name from ccmuster.` : `Removed the name “${previous}”. ${undo}`;
		return printOutcome(invocation, row, outcome);
	}

	const {withWorkspace} = await import('../with-workspace.js');
	const clash = describeNameClash(name, await withWorkspace(invocation, ({searcher}) => searcher.findByReference(name).length));
	if (clash !== undefined) {
		warn(clash);
	}

	return printOutcome(invocation, row, `Renamed “${session.title}” to “${name}”. Claude Code gets the name at the next resume.`, undo);
}

async function setSessionsHidden(invocation: Invocation, isHidden: boolean): Promise<number> {
	const {profiles, flags, words} = invocation;
	// All the sessions are found first, so that one mistyped reference leaves every session unchanged.
	const sessions = new Map<string, Session>();
	for (const reference of words.length === 0 ? [''] : words) {
		const session = await findNamed(invocation, reference);
		sessions.set(session.id, session);
	}

	const changed: string[] = [];
	for (const session of sessions.values()) {
		const isChanged = setHidden(findProfile(profiles, session), session.id, isHidden) !== isHidden;
		const [done, unchanged] = isHidden ? ['is now hidden', 'was already hidden'] : ['is no longer hidden', 'was not hidden by `ccmuster hide`'];
		await printOutcome(invocation, {id: session.id, hidden: isHidden, changed: isChanged}, `“${session.title}” ${isChanged ? done : unchanged}.`);
		changed.push(...isChanged ? [shortId(session.id)] : []);
	}

	if (isHidden && changed.length > 0 && !flags.has('json')) {
		note(`Nothing was deleted. To undo, run \`ccmuster unhide ${changed.join(' ')}\`.`);
	}

	return exitCodes.done;
}

async function findNamed(invocation: Invocation, reference: string): Promise<Session> {
	const session = await findSession(invocation, reference);
	return withCurrentName(findProfile(invocation.profiles, session), session);
}
