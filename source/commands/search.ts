import {exitCodes} from '../basics/errors.js';
import {findMemories} from '../memory/find.js';
import {Survey} from '../memory/survey.js';
import {formatPath, shortId} from '../render/format.js';
import {fit, indent} from '../render/layout.js';
import {matchesText} from '../render/matches.js';
import {agentRowLines} from '../render/memory/agent-row.js';
import {memoryResultJson} from '../render/memory/json.js';
import {sessionJson} from '../render/session-json.js';
import {sessionRowLines} from '../render/session-row.js';
import {line, span, styles} from '../render/text.js';
import {find} from '../search/find.js';
import {highlighterFor} from '../search/matcher.js';
import {searchMemories} from '../search/memory.js';
import {TextIndex} from '../search/text-index.js';
import {withCatalog} from './catalog.js';
import {flagCount, usageError, type Invocation} from './command.js';
import {fleetOf} from './fleet-of.js';
import {note, outputWidth, printJson, printLines} from './output.js';
import {queryOf} from './query.js';

const defaultLimit = 50;
const idWidth = 10;

export async function run(invocation: Invocation): Promise<number> {
	const {profiles, flags} = invocation;
	const query = queryOf(invocation);
	const limit = flagCount(invocation, 'limit') ?? defaultLimit;
	if (query.terms.length === 0 && query.filters.length === 0) {
		throw usageError({...invocation, words: []}, 'Say what to search for.');
	}

	const found = await withCatalog(invocation, async catalog => {
		const memories = findMemories(new Survey({profiles, catalog}));
		return find(new TextIndex(catalog), fleetOf(invocation, catalog), query, {limit, findOthers: async (query, isNear) => searchMemories(memories, query, isNear)});
	});
	if (flags.has('json')) {
		await printJson(found.results.map(result => result.type === 'session' ? sessionJson(result) : memoryResultJson(result)));
	} else {
		const look = {width: outputWidth() - idWidth, now: Date.now(), highlighter: highlighterFor(query.terms)};
		await printLines(found.results.flatMap(result => {
			if (result.type === 'session') {
				return indent(sessionRowLines(result, look), fit(line(span(shortId(result.session.id), styles.faint)), idWidth));
			}

			const [match] = result.matches;
			const where = match ? [line(span(`${formatPath(match.path)}:${match.line}`, styles.faint))] : [];
			return indent([...agentRowLines(result.row, {...look, match, isLabelled: true}), ...where], fit(line(span('memory', styles.faint)), idWidth));
		}));
		note(found.total === 0 ? 'Nothing matches. Try fewer or other words.' : `${matchesText(found)}${found.total > limit || !found.isTotalKnown ? '; --limit shows more' : ''}.`);
	}

	return found.results.length > 0 ? exitCodes.done : exitCodes.nothingFound;
}
