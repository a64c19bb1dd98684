import {exitCodes} from '../../basics/errors.js';
import {plural} from '../../basics/wording.js';
import {changePageRows} from '../../render/memory/change.js';
import {changeJson} from '../../render/json/memory.js';
import {widestPage} from '../../render/memory/page.js';
import {searchChanges} from '../../search/learned.js';
import {highlighterFor} from '../../search/matcher.js';
import {wantedTerms} from '../../search/query.js';
import {withWorkspace} from '../with-workspace.js';
import {flagCount, type Invocation} from '../command.js';
import {
	note, outputWidth, printJson, printLines,
} from '../output.js';
import {getQuery} from '../query.js';

const defaultLimit = 50;

export async function run(invocation: Invocation): Promise<number> {
	const {flags} = invocation;
	const query = getQuery(invocation);
	const limit = flagCount(invocation, 'limit') ?? (flags.has('json') ? Number.POSITIVE_INFINITY : defaultLimit);
	const {results: changes, terms} = await withWorkspace(invocation, workspace => searchChanges(workspace.configReader(), query));
	const shown = changes.slice(0, limit);
	if (flags.has('json')) {
		const hasWords = wantedTerms(query).length > 0;
		await printJson(shown.map(change => ({
			...changeJson(change),
			...hasWords && {match: change.isNear ? 'near' : 'exact', missing: change.missing},
		})));
	} else {
		const options = {width: Math.min(outputWidth(), widestPage), now: Date.now(), highlighter: highlighterFor(terms)};
		await printLines(shown.flatMap((change, index) => [...index > 0 ? [[]] : [], ...changePageRows(change, options).map(row => row.line)]));
		if (changes.length === 0) {
			note(query.terms.length + query.filters.length === 0
				? 'No transcript that is still kept shows a change to a memory.'
				: 'No change matches. Try other words, or fewer filters.');
		} else if (changes.length > limit) {
			note('', `The newest ${limit} of ${plural(changes.length, 'change')}; --limit shows more.`);
		}
	}

	return changes.length > 0 ? exitCodes.done : exitCodes.nothingFound;
}
