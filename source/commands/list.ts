import {exitCodes} from '../basics/errors.js';
import {formatPath} from '../render/format.js';
import {indent} from '../render/layout.js';
import {matchesText} from '../render/matches.js';
import {reportLines} from '../render/run-report.js';
import {sessionJson} from '../render/session-json.js';
import {namesakesAmong, sessionTableLine} from '../render/session-row.js';
import {snippetLine} from '../render/snippet.js';
import {line} from '../render/text.js';
import {find} from '../search/find.js';
import {highlighterFor} from '../search/matcher.js';
import {TextIndex} from '../search/text-index.js';
import {withCatalog} from './catalog.js';
import {flagCount, type Invocation} from './command.js';
import {fleetOf} from './fleet-of.js';
import {note, outputWidth, printJson, printLines} from './output.js';
import {queryOf} from './query.js';

export async function run(invocation: Invocation): Promise<number> {
	const {profiles, flags} = invocation;
	const query = queryOf(invocation);
	const limit = flagCount(invocation, 'limit') ?? Number.POSITIVE_INFINITY;
	const {fleet, found} = await withCatalog(invocation, async catalog => {
		const fleet = fleetOf(invocation, catalog);
		return {fleet, found: await find(new TextIndex(catalog), fleet, query, {limit})};
	});

	if (flags.has('json')) {
		await printJson(found.results.map(result => sessionJson(result)));
	} else {
		const isReport = /(?:^|\s)is:headless(?:\s|$)/i.test(invocation.words.join(' ')) && found.results.length > 0;
		const look = {width: outputWidth(), now: Date.now(), highlighter: highlighterFor(query.terms), hasCost: isReport};
		const hasNamesake = namesakesAmong(fleet);
		await printLines(found.results.flatMap(({session, snippet}) => [
			sessionTableLine({session, hasNamesake: hasNamesake(session)}, look),
			...snippet ? indent([snippetLine(snippet, look.width - 15)], line(' '.repeat(15))) : [],
		]));
		await printLines(isReport ? reportLines(found.results.map(({session}) => session), look.width) : []);
	}

	if (fleet.length === 0) {
		note(`No sessions in ${profiles.map(({claudeDir}) => formatPath(claudeDir)).join(' or ')}.`, 'Name another folder with --claude-dir, or look around a sample fleet with `ccmuster --demo`.');
	} else if (!flags.has('json') && (found.near ?? found.total === 0)) {
		note(found.near ? `${matchesText(found)}.` : 'No session matches. Try fewer or other words, or `ccmuster search` to take in memory too.');
	}

	return found.results.length > 0 ? exitCodes.done : exitCodes.nothingFound;
}
