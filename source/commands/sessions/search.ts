import {exitCodes} from '../../basics/errors.js';
import {formatPath} from '../../basics/wording.js';
import {findMemories} from '../../memory/find.js';
import {shortId} from '../../render/text/format.js';
import {fit, indent} from '../../render/text/layout.js';
import {matchesText} from '../../render/sessions/matches.js';
import {agentRowLines} from '../../render/memory/agent-row.js';
import {memoryResultJson} from '../../render/json/memory.js';
import {sessionJson} from '../../render/json/session.js';
import {sessionRowLines} from '../../render/sessions/session-row.js';
import {line, span, styles, type Line} from '../../render/text/line.js';
import type {SessionResult} from '../../search/find.js';
import {highlighterFor} from '../../search/matcher.js';
import type {MemoryResult} from '../../search/memory.js';
import {flagCount, usageError, type Invocation} from '../command.js';
import {note, outputWidth, printJson, printLines} from '../output.js';
import {getQuery} from '../query.js';
import {withWorkspace} from '../with-workspace.js';

const defaultLimit = 50;
const idWidth = 10;

export async function run(invocation: Invocation): Promise<number> {
	const {flags} = invocation;
	const query = getQuery(invocation);
	const limit = flagCount(invocation, 'limit') ?? defaultLimit;
	if (query.terms.length === 0 && query.filters.length === 0) {
		throw usageError({...invocation, words: []}, 'Say what to search for.');
	}

	const found = await withWorkspace(invocation, async workspace => {
		const memories = findMemories(workspace.configReader());
		return workspace.searcher.search(query, {limit, memories});
	}, {recordsInterruptions: true});
	if (flags.has('json')) {
		await printJson(found.results.map(result => result.type === 'session' ? sessionJson(result) : memoryResultJson(result)));
	} else {
		const options = {width: outputWidth() - idWidth, now: Date.now(), highlighter: highlighterFor(found.terms)};
		await printLines(found.results.flatMap(result => resultLines(result, options)));
		const hasMore = found.total > limit || !found.isTotalKnown;
		note(found.total === 0 ? 'Nothing matches. Try fewer or other words.' : `${matchesText(found)}${hasMore ? '; --limit shows more' : ''}.`);
	}

	return found.results.length > 0 ? exitCodes.done : exitCodes.nothingFound;
}

function resultLines(result: SessionResult | MemoryResult, options: Parameters<typeof sessionRowLines>[1]): Line[] {
	const withLabel = (label: string, lines: Line[]) => indent(lines, fit(line(span(label, styles.faint)), idWidth));
	if (result.type === 'session') {
		return withLabel(shortId(result.session.id), sessionRowLines(result, options));
	}

	const [match] = result.matches;
	const where = match ? [line(span(`${formatPath(match.path)}:${match.line}`, styles.faint))] : [];
	return withLabel('memory', [...agentRowLines(result.row, {...options, match, missing: result.missing}), ...where]);
}
