// Asks at the terminal where to resume a session whose directory is gone.
import process from 'node:process';
import {execa} from 'execa';
import {UserError, cancelledError} from '../../basics/errors.js';
import {isDirectory} from '../../basics/files.js';
import {resolveTypedPath} from '../../basics/paths.js';
import {programPath} from '../../basics/programs.js';
import {formatPath} from '../../basics/wording.js';
import type {FolderMove} from '../../catalog/moves.js';
import type {Session} from '../../catalog/session.js';
import {completeDirectory, findImpliedMove, listResumePlaces, moveCommand, type ResumePlace} from '../../keeping/resume-places.js';
import {shellWord} from '../../platform/shell.js';
import {ask, canAsk, note} from '../output.js';

/** Returns the directory. If the user then agrees that the project has moved there, its sessions have been moved too. */
export async function askForDirectory(session: Session, {mayAsk}: {mayAsk: boolean}): Promise<string> {
	const message = `The directory of “${session.title}” is ${session.cwd === undefined ? 'not known' : `gone: ${session.cwd}`}`;
	const places = await listResumePlaces(session);
	if (!mayAsk || !canAsk()) {
		throw new UserError(message, describeWaysOn(session, places));
	}

	note(message, ...places.map(({directory, reason}, index) => `  [${index + 1}] ${formatPath(directory)}  (${reason})`));
	const directory = await askUntilValid(places);
	const move = findImpliedMove(session, directory, places);
	if (move) {
		await offerMove(session, move);
	}

	return directory;
}

function describeWaysOn(session: Session, [best]: ResumePlace[]): string {
	if (!best?.isLikely) {
		return 'If the project has moved, run `ccmuster move OLD NEW`.\nAdd --cwd DIR to resume it in another directory, or --force to resume it in this one.';
	}

	const move = findImpliedMove(session, best.directory);
	return [
		`The likely place is ${formatPath(best.directory)} (${best.reason}).`,
		...move ? [`If the project has moved there, run \`${moveCommand(move)}\`.`] : [],
		`Add --cwd ${shellWord(best.directory)} to resume it there, or --force to resume it in this directory.`,
	].join('\n');
}

/** A path that leads nowhere comes back in the next question, to be corrected. */
async function askUntilValid(places: ResumePlace[]): Promise<string> {
	const completer = (typed: string): [string[], string] => [completeDirectory(typed), typed];
	for (let answer = ''; ;) {
		answer = await ask('Resume it where? A number or a path (tab completes), or enter to cancel:', {completer, initial: answer});
		if (answer === '') {
			throw cancelledError();
		}

		const directory = places[Number(answer) - 1]?.directory ?? resolveTypedPath(answer);
		if (isDirectory(directory)) {
			return directory;
		}

		note(`${answer} is not a directory.`);
	}
}

/** `move` shows its plan and asks. It runs in a child, because it opens the index, and this process goes on to run Claude Code. */
async function offerMove({claudeDir}: Session, {from, to}: FolderMove): Promise<void> {
	note('', 'If the project has moved there for good, its sessions can follow. Answer no to resume this one there just once.');
	await execa(process.execPath, [programPath('cli'), 'move', '--claude-dir', claudeDir, from, to], {stdio: 'inherit', reject: false});
}
