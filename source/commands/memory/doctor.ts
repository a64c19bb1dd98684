import {exitCodes} from '../../basics/errors.js';
import {runChecks} from '../../doctor/run-checks.js';
import {describeSessions} from '../../fleet/status/fleet.js';
import {findingPageRows, findingsSummary} from '../../render/memory/findings.js';
import {widestPage} from '../../render/memory/page.js';
import {withWorkspace} from '../with-workspace.js';
import {usageError, type Invocation} from '../command.js';
import {outputWidth, printJson, printLines} from '../output.js';

export async function run(invocation: Invocation): Promise<number> {
	const {profiles, flags, words} = invocation;
	if (words.length > 0) {
		throw usageError(invocation, 'doctor takes no words.');
	}

	const findings = await withWorkspace(invocation, async ({catalog}) => runChecks({profiles, catalog, sessions: describeSessions(profiles, catalog.sessions())}));
	if (flags.has('json')) {
		await printJson(findings.map(({check, severity, path, line, message, fix}) => ({
			check, severity, path, line, message, fix,
		})));
	} else {
		const options = {width: Math.min(outputWidth(), widestPage), isPlain: true};
		await printLines([...findings.flatMap(finding => [...findingPageRows(finding, options).map(row => row.line), []]), findingsSummary(findings)]);
	}

	// For the doctor, 1 means that it found something.
	return findings.some(({severity}) => severity !== 'note') ? exitCodes.nothingFound : exitCodes.done;
}
