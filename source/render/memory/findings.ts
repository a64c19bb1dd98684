import type {Finding, Severity} from '../../doctor/finding.js';
import {plural} from '../text/format.js';
import {lineWidth, truncate} from '../text/layout.js';
import {
	fileTarget, gap, paragraph, pathSpan, prose, type PageOptions, type PageRow,
} from './page.js';
import {
	dotted, highlight, line, span, styles, type Line, type Style,
} from '../text/line.js';

type FindingOptions = Pick<PageOptions, 'width' | 'highlighter'>;

const noWrapWidth = 10_000;

const severityStyles: Record<Severity, {mark: string; style: Style}> = {
	error: {mark: '✗', style: styles.bad},
	warning: {mark: '!', style: styles.warning},
	note: {mark: '○', style: styles.faint},
};

/** Two lines, each at most `width` wide. */
export function findingRowLines(finding: Finding, {width, highlighter, isSelected}: FindingOptions & {isSelected?: boolean}): [Line, Line] {
	const {mark, style} = severityStyles[finding.severity];
	const kind = line('  ', span(finding.severity, style), span(' · ', styles.faint));
	return [
		truncate(line(span(`${mark} `, style), highlight(line(span(finding.message, isSelected ? styles.selected : undefined)), highlighter)), width),
		line(kind, highlight(pathSpan(finding.path, width - lineWidth(kind), styles.faint), highlighter)),
	];
}

/** In plain output a path or a long command stays on one line, for the terminal to wrap, so that it can be copied. */
export function findingPageRows({check, severity, path, line: number, message, fix}: Finding, {width, highlighter, isPlain}: FindingOptions & {isPlain?: boolean}): PageRow[] {
	const {mark, style} = severityStyles[severity];
	const space = isPlain ? [] : [gap];
	const place = line(pathSpan(path, Number.POSITIVE_INFINITY, styles.faint), number !== undefined && span(`:${number}`, styles.faint));
	const hasLongCommand = fix.split('`').some((part, index) => index % 2 === 1 && part.length > 40);
	return [
		{line: truncate(line(span(`${mark} ${severity}`, {...style, bold: true}), '  ', span(check, styles.strong)), width)},
		...paragraph(line('  '), highlight(place, highlighter), isPlain ? noWrapWidth : width, fileTarget(path, number)),
		...space,
		...paragraph(line('  '), highlight(prose(message), highlighter), width),
		...space,
		...paragraph(line('  ', span('Fix: ', styles.good)), highlight(prose(fix), highlighter), isPlain && hasLongCommand ? noWrapWidth : width),
	];
}

/** `2 errors · 1 warning · 3 notes`. */
export function findingsSummary(findings: Finding[]): Line {
	const counts = Object.entries(severityStyles).map(([severity, {style}]) => {
		const count = findings.filter(finding => finding.severity === severity).length;
		return count > 0 && span(plural(count, severity), style);
	});
	return dotted(findings.every(finding => finding.severity === 'note') && span('✓ Nothing is wrong', styles.good), ...counts);
}
