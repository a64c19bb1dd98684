// What each kind of page is called and what is on it.
import {expiredLines} from '../render/conversation/expired.js';
import {findingPageRows} from '../render/findings.js';
import {fit, indent, lineWidth, wrap, wrapText} from '../render/layout.js';
import {agentPageRows} from '../render/memory/agent-page.js';
import {filePageRows} from '../render/memory/file-page.js';
import {gap, heading, type PageOptions, type PageRow} from '../render/memory/page.js';
import {dotted, line, span, styles, type Line} from '../render/text.js';
import type {Detail} from '../engine/protocol.js';
import {keySections} from './keys.js';

export function pageRows(detail: Detail, options: PageOptions): PageRow[] {
	switch (detail.kind) {
		case 'agent': {
			return agentPageRows(detail.agent, options);
		}

		case 'file': {
			return filePageRows(detail.file, options);
		}

		case 'finding': {
			return findingPageRows(detail.finding, options);
		}

		case 'prompts': {
			return expiredLines(detail.prompts, options).map(line => ({line}));
		}

		case 'keys': {
			return keyRows(options.width, detail.isReading);
		}
	}
}

export function fileOf(detail: Detail): {path: string; line?: number} | undefined {
	if (detail.kind === 'agent') {
		const file = detail.agent.index ?? detail.agent.definition;
		return file && {path: file.path};
	}

	return detail.kind === 'file' ? {path: detail.file.path} : (detail.kind === 'finding' ? detail.finding : undefined);
}

const searchHelp: Array<[string, string]> = [
	['webhook retry', 'Every word, anywhere in a session. The last may be unfinished, and a typo is forgiven'],
	['"exact phrase"  -word', 'A phrase; leave out what holds a word'],
	['project: branch: agent:', 'Part of the name. A minus in front turns any filter round'],
	['pr:482  file:cart.ts', 'Linked to that pull request; edited that path'],
	['since:7d  before:2026-12-01', 'By the last activity'],
	['is:', 'named, headless, interactive, background, running, interrupted, pinned, expired or failed'],
];

/** The keys of the place that the user came from go first. */
function keyRows(width: number, isReading: boolean): PageRow[] {
	const entry = (keys: Line, text: string) => keyEntry(keys, text, width).map(line => ({line}));
	const isFirst = ([title]: typeof keySections[number]) => Number(isReading && ['Reading', 'Moving'].includes(title));
	const sections = keySections.toSorted((a, b) => isFirst(b) - isFirst(a)).map(([title, bindings]) => [
		{line: heading(title, [], width)},
		...bindings.flatMap(({keys, letters = [], description}) => entry(dotted(...keys.map(key => span(key, styles.selected)), ...letters.map(key => span(key, styles.accent))), description)),
	]);
	const search = [{line: heading('Queries', [], width)}, ...searchHelp.flatMap(([example, text]) => entry(line(span(example, styles.accent)), text))];
	const remark = wrapText('In the list, letters go to the query. They are keys everywhere else.', width, styles.faint).map(line => ({line}));
	return [remark, ...sections.toSpliced(isReading ? 4 : 2, 0, search)].flatMap((rows, index) => index === 0 ? rows : [gap, ...rows]);
}

/** Keys that are too wide for their column go above what they do. */
function keyEntry(keys: Line, text: string, width: number): Line[] {
	const left = Math.min(30, Math.floor(width / 3));
	const isBeside = lineWidth(keys) <= left;
	return [...isBeside ? [] : wrap(keys, width), ...indent(wrapText(text, width - left - 2), line(fit(isBeside ? keys : [], left), '  '))];
}
