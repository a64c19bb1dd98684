import {exitCodes} from '../../basics/errors.js';
import {formatPath} from '../../basics/wording.js';
import {indent} from '../../render/text/layout.js';
import {matchesText} from '../../render/sessions/matches.js';
import {runReportLines} from '../../render/sessions/run-report.js';
import {sessionJson} from '../../render/json/session.js';
import {createDuplicateTitleTest, sessionTableLine} from '../../render/sessions/session-row.js';
import {snippetLine} from '../../render/sessions/snippet.js';
import {line} from '../../render/text/line.js';
import {asksForState} from '../../search/filters/apply.js';
import type {SessionResult} from '../../search/find.js';
import {highlighterFor} from '../../search/matcher.js';
import type {Term} from '../../search/query.js';
import {flagCount, type Invocation} from '../command.js';
import {note, outputWidth, printJson, printLines} from '../output.js';
import {getQuery} from '../query.js';
import {withWorkspace} from '../with-workspace.js';

const snippetIndent = 15;

export async function run(invocation: Invocation): Promise<number> {
	const {profiles, flags} = invocation;
	const query = getQuery(invocation);
	const limit = flagCount(invocation, 'limit') ?? Number.POSITIVE_INFINITY;
	const {isEmpty, ...found} = await withWorkspace(invocation, async ({searcher, catalog}) => ({
		...await searcher.search(query, {limit}),
		isEmpty: catalog.cards().length === 0,
	}), {recordsInterruptions: true});
	const results = found.results.filter(result => result.type === 'session');

	await (flags.has('json')
		? printJson(results.map(result => sessionJson(result)))
		: printTable(results, found.terms, asksForState(query.filters, 'headless')));

	if (isEmpty) {
		const folders = profiles.map(({claudeDir}) => formatPath(claudeDir)).join(' or ');
		note(`No sessions in ${folders}.`, 'Name another folder with --claude-dir, or try sample sessions with `ccmuster --demo`.');
	} else if (!flags.has('json') && (found.near ?? found.total === 0)) {
		note(found.near ? `${matchesText(found)}.` : 'No session matches. Try fewer or other words, or `ccmuster search` to take in memory too.');
	}

	return results.length > 0 ? exitCodes.done : exitCodes.nothingFound;
}

/** A report, for headless runs, adds what each cost and a total. */
async function printTable(results: SessionResult[], terms: Term[], isReport: boolean): Promise<void> {
	const sessions = results.map(({session}) => session);
	const options = {width: outputWidth(), now: Date.now(), highlighter: highlighterFor(terms), hasCost: isReport};
	const hasDuplicateTitle = createDuplicateTitleTest(sessions);
	await printLines(results.flatMap(({session, snippet, missing}) => [
		sessionTableLine({session, missing, hasDuplicateTitle: hasDuplicateTitle(session)}, options),
		...snippet ? indent([snippetLine(snippet, options.width - snippetIndent)], line(' '.repeat(snippetIndent))) : [],
	]));
	await printLines(isReport && sessions.length > 0 ? runReportLines(sessions, options.width) : []);
}
