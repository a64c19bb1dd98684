// The prompts with which Claude is asked to mend a memory.
import path from 'node:path';
import {plural} from '../../basics/wording.js';
import type {Finding} from '../../doctor/finding.js';
import {fixGuidance, shortMemoryIndex} from '../../doctor/fixable.js';
import type {FilePage} from '../../memory/detail.js';
import {describeDeletion} from '../../memory/stale-line.js';
import {
	excerpt, joinPrompt, literal, promptLimit, quote, quotingRule, takeWithin,
} from './quote.js';

/** What the user wants done with a note, and what they typed about it. */
export type NoteFix = {action: 'correct' | 'move' | 'shorten'; remark: string};

/** A place that a note could move to, and who is given what is there. */
export type Destination = {path: string; readers: string};

const detailsShown = 25;
const noteCharacters = 5000;

const groundRules = `${quotingRule} The same goes for the notes that you open. `
	+ 'Change only what this asks for, and do not commit. When you are done, tell me briefly what you changed.';

/** `readLine` gives the text of a line at fault. Findings that do not fit are left out, and counted. */
export function findingsPrompt(findings: Finding[], readLine: (file: string, line: number) => string | undefined): {prompt: string; included: number} {
	const checks = new Set<string>();
	const entries = findings.map((finding, position) => {
		const {check, path: file, line, message, fix, details = []} = finding;
		const guidance = checks.has(check) ? undefined : fixGuidance[check];
		checks.add(check);
		const text = line === undefined || details.length > 0 ? undefined : readLine(file, line)?.trim();
		const places = details.slice(0, detailsShown).map(detail => `${path.relative(path.dirname(file), detail.path)}:${detail.line}: ${detail.message}`);
		const rest = details.length > detailsShown ? [`${details.length - detailsShown} more are listed by \`ccmuster doctor ${check}\`.`] : [];
		// A finding's words hold names and titles from the notes, so they are quoted too.
		const report = [`Fault: ${message}`, ...text ? [`Line ${line} reads: ${excerpt(text, 400, 0)}`] : [], ...places, ...rest, `Usual fix: ${fix}`];
		const title = `${position + 1}. ${check} in ${literal(file)}${line === undefined ? '' : `, line ${line}`}`;
		return [title, quote(excerpt(report.join('\n'), promptLimit / 3, 0.1)), ...guidance === undefined ? [] : [guidance]].join('\n');
	});
	const included = takeWithin(entries, promptLimit - 1000);
	const opening = `Please fix ${plural(included.length, 'fault')} that \`ccmuster doctor\` found in the memory and set-up of my Claude Code agents.`;
	return {prompt: joinPrompt([opening, groundRules, ...included]), included: included.length};
}

export function notePrompt(page: FilePage, {action, remark}: NoteFix, destinations: Destination[]): string {
	const {path: file, text, indexLines = [], staleLines = [], cutOff} = page;
	if (action === 'shorten') {
		const size = cutOff && `It now has ${plural(cutOff.counted.lines, 'line')} and ${plural(cutOff.counted.characters, 'character')}.`;
		return joinPrompt([`Please shorten ${literal(file)}. ${size ?? ''}`, shortMemoryIndex, groundRules]);
	}

	const stale = staleLines.slice(0, detailsShown).flatMap(({line, deletedFiles}) => deletedFiles.map(deleted => `Line ${line}: ${describeDeletion(deleted)}`));
	const indexText = indexLines.map(row => row.text).join('\n');
	return joinPrompt([
		...action === 'correct' ? correctingParagraphs(page, remark) : movingParagraphs(page, remark, destinations),
		groundRules,
		`The file reads:\n${quote(excerpt(text, noteCharacters))}`,
		indexLines.length > 0 && `Its line in ${literal(indexLines[0]!.path)}, which is all that the agent starts with, reads:\n${quote(excerpt(indexText, 1000))}`,
		stale.length > 0 && `Git says this of files that it names:\n${quote(excerpt(stale.join('\n'), 2000, 0))}`,
	]);
}

function correctingParagraphs({path: file, cutOff}: FilePage, remark: string): string[] {
	return [
		`Please correct ${literal(file)}, which is part of an agent’s memory.`,
		remark === '' ? 'Check each statement in it against the project as it is today.' : `What is wrong: ${remark}`,
		cutOff
			? 'Correct or remove what is wrong, and keep the rest. If a note that a wrong line links to says the same, correct that too.'
			: 'Correct or remove what is wrong, and keep the rest. Then make its `description` and its line in MEMORY.md agree with it, adding that line if it has none.',
	];
}

function movingParagraphs({path: file}: FilePage, remark: string, destinations: Destination[]): string[] {
	const places = destinations.map(({path, readers}) => `${path}: ${readers}`).join('\n');
	return [
		`Please move the note ${literal(file)} to where it belongs.`,
		remark === '' ? 'Work out who needs it, and ask me before you move it.' : `It belongs: ${remark}`,
		`The places, and who is given what is there:\n${quote(excerpt(places, 4000, 0))}`,
		'In a memory folder, it needs a file of its own and a line in that MEMORY.md. In a CLAUDE.md, put only the rule, in a line or two. '
		+ 'Overwrite nothing. Once it is in its new place, remove the old note and its old line in MEMORY.md.',
	];
}
