// Opens transcripts and pages, for the preview and for the whole screen, and keeps them up to date.
import {readRunDetails} from '../claude/layout.js';
import {fold} from '../catalog/words.js';
import type {FleetSession} from '../fleet/types.js';
import type {Highlighter} from '../render/text.js';
import {highlighterFor} from '../search/matcher.js';
import type {App} from './app.js';
import type {DetailRequest, Row} from '../engine/protocol.js';
import {geometryOf} from './frame/geometry.js';
import {Page, type PageOptions} from './page.js';
import {Reader, type Run} from './reader/reader.js';
import {currentList, type Content, type Sought, type State, type Transcript} from './state.js';

type Look = {highlighter?: Highlighter; hasCursor: boolean};

/** What a row stands for, opened at its match. */
export async function contentOf(app: App, row: Row, hasCursor: boolean): Promise<Content> {
	const look = {highlighter: soughtBy(app.state, row)?.highlighter, hasCursor};
	if (row.type === 'finding') {
		return {kind: 'page', pane: new Page({...look, detail: {kind: 'finding', finding: row.finding}})};
	}

	if (row.type === 'agent') {
		const {key, match} = row;
		return openPage(app, match ? {kind: 'file', key, path: match.path} : {kind: 'agent', key}, {...look, startLine: match?.line});
	}

	const {session, place} = row;
	return session.path === undefined ? openPage(app, {kind: 'prompts', session}, look) : openTranscript(app, session, {...look, ...place});
}

export async function openPage(app: App, request: DetailRequest, options: Omit<PageOptions, 'detail'>): Promise<Content> {
	return {kind: 'page', pane: new Page({...options, request, detail: await app.host.ask('detail', request)})};
}

/** A `path` other than the session's own is one of its runs. */
export async function openTranscript(app: App, session: FleetSession, {path = session.path!, start, run, ...look}: Look & {path?: string; start?: number; run?: Run}): Promise<Transcript> {
	const isRun = path !== session.path;
	const summary = isRun ? await app.host.ask('summary', path) : session;
	const pane = new Reader({...look, path, summary, cwd: session.cwd, startAt: start, onChange: app.host.onChange});
	const {columns, rows} = app.state.size;
	// At the width that it will be shown at, so that it is laid out only once.
	await pane.prepare((look.hasCursor ? undefined : geometryOf(app.state).preview?.width) ?? (columns - 2), rows);
	const {agent = summary?.agent ?? 'Subagent', description} = isRun ? run ?? readRunDetails(path) : {};
	return {kind: 'reader', pane, session, run: isRun ? {path, agent, description, summary} : undefined};
}

/** Gives what has changed about it. */
export async function refreshed(app: App, content: Content): Promise<Partial<Transcript>> {
	const {ask} = app.host;
	if (content.kind === 'page') {
		const detail = content.pane.request && await ask('detail', content.pane.request).catch(() => undefined);
		if (detail) {
			content.pane.update(detail);
		}

		return {};
	}

	const session = await ask('session', content.session.id) ?? content.session;
	const run = content.run && {...content.run, summary: await ask('summary', content.pane.path)};
	const summary = run ? run.summary : session;
	content.pane.poll();
	if (summary) {
		content.pane.setSummary(summary);
	}

	return {session, run};
}

/** The words of the query without its filters and exclusions, a misspelt one as this row spells it. */
export function soughtBy(state: State, row: Row): Sought | undefined {
	const {terms: all = [], near} = currentList(state).listing ?? {};
	const terms = all.filter(({isNegated}) => !isNegated);
	const snippet = row.type === 'session' ? row.snippet : (row.type === 'agent' ? row.match?.snippet : undefined);
	const seen = [...snippet?.ranges.map(range => fold(snippet.text.slice(...range))) ?? [], ...near?.spellings ?? []];
	const words = terms.map(({text, spellings}) => seen.find(word => word === text || spellings?.has(word)) ?? text).join(' ');
	return terms.length > 0 ? {words, highlighter: highlighterFor(terms)} : undefined;
}
