import {exitCodes} from '../../basics/errors.js';
import {formatPath, plural} from '../../basics/wording.js';
import {isExpired} from '../../catalog/card.js';
import type {Workspace} from '../../engine/workspace.js';
import {line} from '../../render/text/line.js';
import {usageError, type Invocation} from '../command.js';
import {printJson, printLines, warn} from '../output.js';
import {withWorkspace} from '../with-workspace.js';

const listedSkips = 5;

export async function run(invocation: Invocation): Promise<number> {
	if (invocation.words.length > 0) {
		throw usageError(invocation, 'index takes no words.');
	}

	const count = ({catalog}: Workspace) => ({
		sessions: catalog.cards(), runs: catalog.readers.reduce((sum, reader) => sum + reader.countRuns(), 0), skipped: catalog.skipped(),
	});
	const {sessions, runs, skipped} = await withWorkspace(invocation, count, {isThorough: true, recordsInterruptions: true});
	const expired = sessions.filter(card => isExpired(card)).length;
	if (invocation.flags.has('json')) {
		await printJson([{sessions: sessions.length, expired, runs, skipped}]);
		return exitCodes.done;
	}

	const sessionCount = `${plural(sessions.length, 'session')}${expired > 0 ? ` (${expired} expired)` : ''}`;
	await printLines([line(`The index is up to date: ${sessionCount} and ${plural(runs, 'subagent run')}.`)]);
	const losses = skipped.filter(({isLoss}) => isLoss);
	for (const {path, reason} of losses.slice(0, listedSkips)) {
		warn(`skipped in ${formatPath(path)}: ${reason}.`);
	}

	if (losses.length > listedSkips) {
		warn(`and in ${plural(losses.length - listedSkips, 'more file')}. \`ccmuster doctor\` lists them all.`);
	}

	return exitCodes.done;
}
