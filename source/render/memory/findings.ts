// The doctor's findings: as rows of a list, as a page, and as the report that the command prints.
import path from 'node:path';
import {plural} from '../../basics/wording.js';
import {severities, type Finding, type Severity} from '../../doctor/finding.js';
import {unfold, type FindingGroup} from '../../doctor/groups.js';
import {lineWidth, truncate} from '../text/layout.js';
import {
	dotted, highlight, line, span, styles, type Line, type Style,
} from '../text/line.js';
import {fileTarget, heading, joinSections, paragraph, pathSpan, prose, remark, type PageOptions, type PageRow} from './page.js';

type FindingOptions = Pick<PageOptions, 'width' | 'highlighter'>;

const noWrapWidth = 10_000;
const foldedLines = 3;
const margin = line('  ');

const severityStyles: Record<Severity, {word: string; mark: string; style: Style}> = {
	error: {word: 'error', mark: '✗', style: styles.bad},
	warning: {word: 'warning', mark: '!', style: styles.warning},
	note: {word: 'suggestion', mark: '○', style: styles.faint},
};

/** A finding's two lines in a list, each at most `width` wide. */
export function findingRowLines(finding: Finding, {width, highlighter, isSelected}: FindingOptions & {isSelected?: boolean}): [Line, Line] {
	const {severity, message, owner, others = []} = finding;
	const {word, mark, style} = severityStyles[severity];
	const kind = line(margin, span(others.length === 0 ? word : plural(others.length + 1, word), style), span(' · ', styles.faint));
	const otherOwners = new Set(others.map(other => other.owner?.key).filter(key => key !== owner?.key)).size;
	const place = owner
		? line(span(`${owner.label}${otherOwners > 0 ? ` and ${otherOwners} more` : ''}`, styles.faint))
		: pathSpan(finding.path, width - lineWidth(kind), styles.faint);
	return [
		truncate(line(span(`${mark} `, style), highlight(line(span(message, isSelected ? styles.selected : undefined)), highlighter)), width),
		truncate(line(kind, highlight(place, highlighter)), width),
	];
}

/** All the text that a search of the findings looks at. */
export function findingText(finding: Finding): string {
	return unfold(finding).flatMap(({check, severity, path, message, fix}) => [check, severityStyles[severity].word, path, message, fix]).join('\n');
}

/** A finding in full, with all that is folded into it. A fix that several share is given once, below the last of them. */
export function findingPageRows(finding: Finding, options: FindingOptions): PageRow[] {
	const {width, highlighter} = options;
	const sections = unfold(finding).flatMap((one, position, all) => [
		[placeRow(one, width, highlighter), ...messageRows(one, options)],
		all[position + 1]?.fix === one.fix ? [] : fixRows(one, options, width),
	]);
	return [{line: titleLine(finding, width)}, ...joinSections(sections)];
}

/** Unless `isWhole`, only the first finding of a kind is given in full. */
export function doctorReportLines(groups: FindingGroup[], options: FindingOptions & {isWhole: boolean}): Line[] {
	const {width, isWhole} = options;
	const sections = groups.map(({title, findings}) => {
		const entries = (isWhole ? findings.flatMap(finding => unfold(finding)) : findings).map(finding => reportRows(finding, options));
		return [{line: heading(title, [], width)}, ...joinSections(entries)];
	});
	const all = groups.flatMap(({findings}) => findings.flatMap(finding => unfold(finding)));
	return joinSections([...sections, [{line: findingsSummary(all)}]]).map(row => row.line);
}

/** `2 errors · 1 warning · 3 suggestions`. */
function findingsSummary(findings: Finding[]): Line {
	const counts = severities.map(severity => {
		const {word, style} = severityStyles[severity];
		const count = findings.filter(finding => finding.severity === severity).length;
		return count > 0 && span(plural(count, word), style);
	});
	return dotted(findings.every(finding => finding.severity === 'note') && span('✓ Nothing is wrong', styles.good), ...counts);
}

/** A path or a long command stays on one line, for the terminal to wrap, so that it can be copied. */
function reportRows(finding: Finding, options: FindingOptions & {isWhole: boolean}): PageRow[] {
	const {width, isWhole} = options;
	const {check, fix, details, others = []} = finding;
	const hasLongCommand = fix.split('`').some((part, index) => index % 2 === 1 && part.length > 40);
	const shown = others.slice(0, foldedLines);
	const isCut = !isWhole && (details !== undefined || others.length > shown.length);
	const rest = others.length > shown.length ? `and ${others.length - shown.length} more. ` : '';
	return [
		{line: titleLine(finding, width)},
		placeRow(finding, noWrapWidth, options.highlighter),
		...messageRows(isWhole ? finding : {...finding, details: undefined}, options),
		...fixRows(finding, options, hasLongCommand ? noWrapWidth : width),
		...shown.flatMap(({message}, index) => paragraph(line(span(index === 0 ? '  Also: ' : '        ', styles.faint)), prose(firstSentence(message)), width)),
		...isCut ? remark(`${rest}\`ccmuster doctor ${check}\` lists each.`, width) : [],
	];
}

/** The rest of a message says what the fault costs, which is the same for all of its kind. */
function firstSentence(message: string): string {
	return message.split(/(?<=\.) (?=[A-Z])/, 1)[0]!;
}

function titleLine({check, severity, others = []}: Finding, width: number): Line {
	const {word, mark, style} = severityStyles[severity];
	const kind = others.length === 0 ? word : plural(others.length + 1, word);
	return truncate(line(span(`${mark} ${kind}`, {...style, ...styles.strong}), '  ', span(check, styles.strong)), width);
}

function placeRow({path: file, line: number}: Finding, width: number, highlighter: FindingOptions['highlighter']): PageRow {
	const suffix = line(number !== undefined && span(`:${number}`, styles.faint));
	const place = line(margin, pathSpan(file, width - lineWidth(margin) - lineWidth(suffix), styles.faint), suffix);
	return {line: highlight(place, highlighter), target: fileTarget(file, number)};
}

function messageRows({message, details = []}: Finding, {width, highlighter}: FindingOptions): PageRow[] {
	const detailRows = details.flatMap(detail => {
		const text = line(span(`${path.basename(detail.path)}:${detail.line}`, styles.accent), '  ', detail.message);
		return paragraph(line('    '), highlight(text, highlighter), width, fileTarget(detail.path, detail.line));
	});
	return [...paragraph(margin, highlight(prose(message), highlighter), width), ...detailRows];
}

function fixRows({fix}: Finding, {highlighter}: FindingOptions, width: number): PageRow[] {
	return paragraph(line(margin, span('Fix: ', styles.good)), highlight(prose(fix), highlighter), width);
}
