// Puts findings in the order in which they are worth reading: by memory, the costliest first, with those of one kind folded into one.
import {getOrAdd} from '../basics/maps.js';
import {severities, type Finding} from './finding.js';

/** `findings` are folded, so some have `others`. */
export type FindingGroup = {title: string; findings: Finding[]};

/** Suggestions come last, as one group. They cost little, and most are the same advice for many agents. */
export function groupFindings(findings: Finding[]): FindingGroup[] {
	const problems = findings.filter(({severity}) => severity !== 'note');
	const groups = groupBy(problems, ({owner}) => owner?.key ?? '')
		.sort((a, b) => costliestFirst(a, b))
		.map(group => ({title: group[0]!.owner?.label ?? 'Sessions and settings', findings: foldByCheck(group)}));
	const suggestions = foldByCheck(findings.filter(({severity}) => severity === 'note'));
	return suggestions.length === 0 ? groups : [...groups, {title: 'Suggestions', findings: suggestions}];
}

/** A folded finding, and all that it stands for. */
export function unfold({others = [], ...first}: Finding): Finding[] {
	return [first, ...others];
}

function foldByCheck(findings: Finding[]): Finding[] {
	return groupBy(findings, ({check, severity}) => `${check} ${severity}`)
		.sort((a, b) => costliestFirst(a, b))
		.map(kind => kind.sort((a, b) => costliestFirst([a], [b])))
		.map(([first, ...others]) => ({...first!, others}));
}

/** By the worst severity, then the lines that are lost or wrong, then how often the agent runs. */
function costliestFirst(a: Finding[], b: Finding[]): number {
	const rank = (findings: Finding[]) => severities.findIndex(severity => findings.some(finding => finding.severity === severity));
	const cost = (findings: Finding[]) => findings.reduce((sum, {cost = 1}) => sum + cost, 0);
	return rank(a) - rank(b) || cost(b) - cost(a) || (b[0]!.owner?.runs ?? 0) - (a[0]!.owner?.runs ?? 0);
}

function groupBy(findings: Finding[], getKey: (finding: Finding) => string): Finding[][] {
	const groups = new Map<string, Finding[]>();
	for (const finding of findings) {
		getOrAdd(groups, getKey(finding), () => []).push(finding);
	}

	return [...groups.values()];
}
