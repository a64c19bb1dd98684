// The query language, applied to changes of memory. The feed stays in order of time, so a worse match is left out and not ranked lower.
import path from 'node:path';
import {fold} from '../catalog/words/words.js';
import {baseName} from '../claude/paths.js';
import {findChanges, type MemoryChange, type MemoryOwner} from '../memory/learned.js';
import type {ConfigReader} from '../memory/config-reader.js';
import {createMemoryFilter} from './filters/apply.js';
import {hasTerm} from './matcher.js';
import {findNearWords} from './memory-text.js';
import type {Query, Term} from './query.js';
import {judgeMatch} from './shortlist.js';
import {formsAndCompounds} from './spellings.js';
import type {Presence} from './term-hits.js';

/** `missing` lists the query's words that the change lacks, as typed. */
type ChangeResult = MemoryChange & {isNear: boolean; missing: string[]};

type Write = MemoryOwner & {time?: number};

/**
The changes that lack the fewest words, newest first, and the terms with the spellings that were sought.
The picker, which keeps the whole feed between keys, passes it in place of a configReader.
*/
export function searchChanges(source: ConfigReader | MemoryChange[], query: Query): {results: ChangeResult[]; terms: Term[]} {
	const passesFilters = createMemoryFilter(query.filters);
	const isWanted = ({agent, project, time}: Write) => passesFilters({agent, project, time});
	const changes = Array.isArray(source) ? source.filter(change => isWanted(change)) : findChanges(source, isWanted);
	const texts = changes.map(change => getSearchedText(change));
	const found = query.terms.map(term => lookUp(term, texts));
	const matches = changes.flatMap((change, index) => {
		const verdict = judgeMatch(query.terms, position => found[position]!.presences[index]!);
		return typeof verdict === 'object' ? {change, ...verdict, lacking: verdict.missing.filter(({isFiller}) => !isFiller).length} : [];
	});
	const fewest = Math.min(...new Set(matches.map(({lacking}) => lacking)));
	return {
		results: matches
			.filter(({lacking}) => lacking === fewest)
			.map(({change, isNear, missing}) => ({...change, isNear, missing: missing.map(({typed}) => typed)})),
		terms: found.map(({term}) => term),
	};
}

function getSearchedText({scope, agent, project = '', path: file, added, removed}: MemoryChange): string {
	return [scope === 'auto' ? '' : agent, baseName(project), path.basename(file), ...added, ...removed].join('\n');
}

/** A word is taken for a typo only when no change holds it in any form. */
function lookUp(typed: Term, texts: string[]): {term: Term; presences: Presence[]} {
	const withSpellings = (spellings: string[]) => {
		const term = {...typed, spellings: new Set(spellings)};
		return {term, presences: texts.map((text): Presence => hasTerm(typed, text) ? 'as typed' : (hasTerm(term, text) ? 'near' : 'missing'))};
	};

	const inAnyForm = withSpellings(formsAndCompounds(typed));
	return inAnyForm.presences.some(presence => presence !== 'missing') ? inAnyForm : withSpellings(findNearWords(texts.map(text => fold(text)), typed));
}
