import path from 'node:path';
import {UserError, exitCodes} from '../../basics/errors.js';
import {isDirectory, listFolder, realPath} from '../../basics/files.js';
import {expandHome, resolveTypedPath} from '../../basics/paths.js';
import {formatPath, plural} from '../../basics/wording.js';
import type {FolderMove} from '../../catalog/moves.js';
import {isWindowsPath} from '../../claude/paths.js';
import {describeSessions} from '../../fleet/status/fleet.js';
import {applyMove, planMove, type MemoryMove, type MovePlan, type SessionMove} from '../../keeping/move.js';
import {usageError, type Invocation} from '../command.js';
import {withWorkspace} from '../with-workspace.js';
import {approve, describeMerge, describeOpenElsewhere, describeSession, listByOutcome, printResult} from './approval.js';

export async function run(invocation: Invocation): Promise<number> {
	const {profiles, flags} = invocation;
	const move = parseMove(invocation);
	const mergesMemory = flags.has('merge-memory');
	const indexed = await withWorkspace(invocation, ({catalog}) => catalog.sessions(), {recordsInterruptions: true});
	const prepare = () => {
		const all = describeSessions(profiles, indexed);
		const plans = profiles.map(profile => planMove(profile, all.filter(({claudeDir}) => claudeDir === profile.claudeDir), move));
		const sessions = plans.flatMap(plan => plan.sessions);
		const rows = sessions.map(({session, cwd, outcome}) => ({id: session.id, outcome, cwd: outcome === 'moved' ? cwd : session.cwd}));
		return {plans, sessions, rows, memories: plans.flatMap(plan => plan.memories)};
	};

	const shown = prepare();
	if (shown.sessions.length + shown.memories.length === 0) {
		return reportNothingToMove(invocation, shown.plans);
	}

	const plan = [
		...describeSessionMoves(move, shown.sessions),
		...describeOpenElsewhere(profiles, shown.sessions.map(({session}) => session)),
		...shown.memories.flatMap(memory => describeMemoryMove(memory, mergesMemory)),
		...describeCaveats(move),
	];
	if (!await approve(invocation, {plan, rows: shown.rows, question: 'Move them?'})) {
		return exitCodes.done;
	}

	// A session may have been opened, or a memory begun, while the question was on the screen.
	const {plans, rows, memories} = flags.has('yes') ? shown : prepare();
	for (const each of plans) {
		applyMove(each, {mergesMemory});
	}

	const moved = rows.filter(({outcome}) => outcome === 'moved').length;
	const movedMemories = memories.filter(({isMerge}) => mergesMemory || !isMerge).length;
	const memoryNote = movedMemories < memories.length ? ' An auto memory stays behind.' : '';
	await printResult(invocation, rows, `Moved ${plural(moved, 'session')}${movedMemories > 0 ? ' and the auto memory' : ''} to ${formatPath(move.to)}.${memoryNote}`);
	if (moved < rows.length) {
		const remedies = rows.flatMap(({outcome}) => ({moved: [], open: 'Close what is open.', conflict: 'Remove one of the two different copies.'})[outcome]);
		throw new UserError(`${plural(rows.length - moved, 'session')} stayed behind.`, [...new Set(remedies), 'Then run this again.'].join(' '));
	}

	return exitCodes.done;
}

function parseMove(invocation: Invocation): FolderMove {
	const [old, current, ...rest] = invocation.words;
	if (!old || !current || rest.length > 0) {
		throw usageError(invocation, 'move takes two folders: where the project was, and where it is now.');
	}

	// Claude Code records real paths. The old name itself is not resolved, because people leave a link there that leads to the new place.
	const absolute = resolveTypedPath(old);
	const from = isWindowsPath(old) && !path.isAbsolute(old) ? old : path.join(realPath(path.dirname(absolute)), path.basename(absolute));
	const to = realPath(expandHome(current));
	if (!isDirectory(to)) {
		throw new UserError(`${current} is not a directory.`, 'ccmuster does not move the project’s own folder. Move that first, then run this again.');
	}

	if (from === to) {
		throw new UserError(`${old} and ${current} are the same folder.`, 'Give where the project was, and then where it is now.');
	}

	return {from, to};
}

async function reportNothingToMove(invocation: Invocation, plans: MovePlan[]): Promise<number> {
	const [{from, to}] = plans as [MovePlan];
	if (!plans.some(({isRepeat}) => isRepeat)) {
		const hint = isDirectory(from) ? 'That folder still exists, and the projects that are still in it stay.' : '`ccmuster doctor` names the projects that seem to have moved.';
		throw new UserError(`No session or auto memory has to follow from ${formatPath(from)}.`, hint, exitCodes.nothingFound);
	}

	await printResult(invocation, [], `Everything has been moved to ${formatPath(to)} already.`);
	return exitCodes.done;
}

function describeSessionMoves({from, to}: FolderMove, sessions: SessionMove[]): string[] {
	const headings: Record<SessionMove['outcome'], (count: string) => string> = {
		moved: count => `Move ${count} from ${formatPath(from)} to ${formatPath(to)}:`,
		open: count => `Leave behind ${count}, still open in Claude Code:`,
		conflict: count => `Leave behind ${count}, of which the new place has a different copy:`,
	};
	return listByOutcome(sessions, headings, ({session}) => describeSession(session));
}

function describeMemoryMove(memory: MemoryMove, mergesMemory: boolean): string[] {
	const {source, directory, destination, isShared, isMerge} = memory;
	if (isMerge) {
		return describeMerge(memory, mergesMemory, `in ${formatPath(source)}`);
	}

	const memoryTo = `the auto memory of ${formatPath(directory)} to ${formatPath(destination)}`;
	return [isShared ? `Copy ${memoryTo}. Another project uses it too.` : `Move ${memoryTo}.`];
}

function describeCaveats({from, to}: FolderMove): string[] {
	const hasWorktrees = listFolder(path.join(to, '.git', 'worktrees')).length > 0;
	return [
		...isDirectory(from) && realPath(from) !== to ? [`${formatPath(from)} still exists. Claude Code will no longer list these sessions there.`] : [],
		...hasWorktrees ? ['If git has lost track of its worktrees, run `git worktree repair` with their paths.'] : [],
	];
}
