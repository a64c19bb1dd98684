import {exitCodes} from '../../basics/errors.js';
import {checkNames} from '../../doctor/check-names.js';
import {isFixable} from '../../doctor/fixable.js';
import {groupFindings} from '../../doctor/groups.js';
import {runChecks} from '../../doctor/run-checks.js';
import {describeSessions} from '../../fleet/status/fleet.js';
import {findingJson} from '../../render/json/memory.js';
import {doctorReportLines} from '../../render/memory/findings.js';
import {widestPage} from '../../render/memory/page.js';
import {closest} from '../arguments.js';
import {usageError, type Invocation} from '../command.js';
import {
	note, outputWidth, printJson, printLines,
} from '../output.js';
import {withWorkspace} from '../with-workspace.js';

export async function run(invocation: Invocation): Promise<number> {
	const {profiles, flags, words} = invocation;
	validate(invocation);
	const all = await withWorkspace(invocation, async ({catalog}) => runChecks({profiles, catalog, sessions: describeSessions(profiles, catalog.sessions())}));
	const findings = all.filter(({check}) => words.length === 0 || words.includes(check));
	if (flags.has('fix')) {
		const {fixFindings} = await import('./fix.js');
		return fixFindings(invocation, findings);
	}

	const problems = findings.filter(({severity}) => severity !== 'note');
	if (flags.has('json')) {
		await printJson(findings.map(finding => findingJson(finding)));
	} else {
		await printLines(doctorReportLines(groupFindings(findings), {width: Math.min(outputWidth(), widestPage), isWhole: words.length > 0}));
		if (problems.some(finding => isFixable(finding))) {
			note(`\`${['ccmuster doctor --fix', ...words].join(' ')}\` has Claude fix them, after showing you the prompt.`);
		}
	}

	// For the doctor, 1 means that it found something.
	return problems.length > 0 ? exitCodes.nothingFound : exitCodes.done;
}

function validate(invocation: Invocation): void {
	const {flags, words, passedOn} = invocation;
	const unknown = words.find(word => !checkNames.includes(word));
	if (unknown !== undefined) {
		const suggestion = closest(unknown, checkNames);
		throw usageError(invocation, `The doctor has no check called “${unknown}”.${suggestion === undefined ? '' : ` Did you mean ${suggestion}?`}`);
	}

	const fixFlag = ['print', 'yes', 'project'].find(name => flags.has(name));
	if (!flags.has('fix') && (fixFlag !== undefined || passedOn.length > 0)) {
		throw usageError({...invocation, words: []}, fixFlag === undefined ? 'Flags for Claude Code need --fix.' : `--${fixFlag} needs --fix.`);
	}

	if (flags.has('fix') && flags.has('json')) {
		throw usageError({...invocation, words: []}, '--fix has no JSON. With --print it prints the prompt.');
	}
}
