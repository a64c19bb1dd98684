// `doctor --fix`.
import process from 'node:process';
import {UserError, exitCodes} from '../../basics/errors.js';
import {realPath} from '../../basics/files.js';
import {expandHome} from '../../basics/paths.js';
import {formatPath, plural} from '../../basics/wording.js';
import {baseName, findProjectRoot} from '../../claude/paths.js';
import type {Finding} from '../../doctor/finding.js';
import {isFixable} from '../../doctor/fixable.js';
import {groupFindings, unfold} from '../../doctor/groups.js';
import {listSome} from '../../doctor/wording.js';
import {draftForFindings} from '../../engine/fix-drafts.js';
import {flagValue, type Invocation} from '../command.js';
import {note, printText} from '../output.js';
import {previewAndStart} from './start-session.js';

/** `findings` are those of the checks that were named, or all. Suggestions are fixed only when their check is named. */
export async function fixFindings(invocation: Invocation, findings: Finding[]): Promise<number> {
	const {profiles, flags, words} = invocation;
	const costliestFirst = groupFindings(findings).flatMap(group => group.findings).flatMap(finding => unfold(finding));
	const wanted = costliestFirst.filter(({severity}) => words.length > 0 || severity !== 'note');
	const fixable = chooseProject(wanted.filter(finding => isFixable(finding)), flagValue(invocation, 'project'));
	if (fixable.length === 0) {
		return explainNothing(findings, wanted);
	}

	const {draft, left} = draftForFindings(fixable, profiles[0]!.claudeDir);
	noteLeft(left, draft.cwd);
	if (flags.has('print')) {
		await printText([`${draft.prompt}\n`]);
		note(`This prompt is for a session in ${formatPath(draft.cwd)}.`);
		return exitCodes.done;
	}

	return previewAndStart(invocation, draft);
}

/** One session fixes one project: the one that is named, else the current one if it has findings, else the costliest. */
function chooseProject(findings: Finding[], name: string | undefined): Finding[] {
	const directory = realPath(expandHome(name ?? process.cwd()));
	const tests = [
		(folder: string) => folder === directory,
		(folder: string) => findProjectRoot(folder) === findProjectRoot(directory) && !isBareName(name),
		(folder: string) => baseName(findProjectRoot(folder)) === name,
	];
	const chosen = tests.map(test => findings.filter(({owner}) => owner?.directory !== undefined && test(owner.directory))).find(found => found.length > 0) ?? [];
	if (name === undefined) {
		return [...new Set([...chosen, ...findings])];
	}

	if (chosen.length === 0 && findings.length > 0) {
		throw new UserError(`Claude has nothing to fix in “${name}”.`, 'Leave out --project, or give a directory that `ccmuster doctor` names.', exitCodes.nothingFound);
	}

	return chosen;
}

/** A project's name, which must not be taken for a folder inside the current project. */
function isBareName(name: string | undefined): boolean {
	return name !== undefined && !/^[.~]|[\\/]/.test(name);
}

function explainNothing(findings: Finding[], wanted: Finding[]): number {
	const checksOf = (some: Finding[]) => listSome([...new Set(some.map(({check}) => check))]);
	if (wanted.length > 0) {
		throw new UserError(`Claude cannot fix ${checksOf(wanted)}.`, '`ccmuster doctor` says what to do.', exitCodes.nothingFound);
	}

	const suggestions = findings.filter(finding => isFixable(finding));
	note('There is nothing to fix.', ...suggestions.length > 0 ? [`To have Claude take up a suggestion, name its check: ${checksOf(suggestions)}.`] : []);
	return exitCodes.done;
}

function noteLeft(left: Finding[], cwd: string): void {
	const elsewhere = [...new Set(left.flatMap(({owner}) => owner?.directory === undefined || owner.directory === cwd ? [] : formatPath(owner.directory)))];
	if (left.length > 0) {
		const how = elsewhere.length === 0 ? 'Run this again afterwards.' : `Run this again afterwards, or with --project for ${listSome(elsewhere)}.`;
		note(`This leaves ${plural(left.length, 'finding')} for another session. ${how}`);
	}
}
