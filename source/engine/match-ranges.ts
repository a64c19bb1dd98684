// Where in one session's files a text may be, by the index, so that the reader's find need not read the rest.
import {getOrAdd} from '../basics/maps.js';
import type {Card} from '../catalog/card.js';
import type {Postings} from '../catalog/read/postings.js';
import {baseName} from '../claude/paths.js';
import type {ByteRange} from '../jsonl/salvage.js';
import {createTerm} from '../search/query.js';
import type {Searcher} from './searcher.js';

/** The records of a transcript or a run that may hold the text. What lies past `indexedTo` has not been indexed. */
export type MatchRanges = {path: string; isRun: boolean; indexedTo: number; ranges: ByteRange[]};

/** The index finds only text that starts at the beginning of a word. Returns nothing if it cannot answer at all, as for punctuation. */
export function findMatchRanges(searcher: Searcher, id: string, text: string): MatchRanges[] | undefined {
	const card = searcher.catalog.findCard(id);
	const term = {...createTerm(text), isPrefix: true};
	if (!card || term.words.length === 0) {
		return undefined;
	}

	const {postings} = searcher.index();
	const files = searcher.catalog.getReader(card)!.loadFiles(card.key);
	const own = rangesByFile(postings, card, [...postings.findPassages('said', [term])[0]!, ...postings.findPassages('tool', [term])[0]!]);
	// Output that was saved beside the transcript is shown by the call whose result names its file.
	const saved = files.filter(({role, path}) => role === 'output' && own.has(path)).map(({path}) => createTerm(baseName(path)));
	const namingResults = rangesByFile(postings, card, postings.findPassages('tool', saved).flat());
	return files.filter(({role}) => role !== 'output')
		.map(({path, role, indexedTo}) => ({path, isRun: role === 'run', indexedTo, ranges: [...own.get(path) ?? [], ...namingResults.get(path) ?? []]}));
}

function rangesByFile(postings: Postings, card: Card, passages: number[]): Map<string, ByteRange[]> {
	const ranges = new Map<string, ByteRange[]>();
	for (const {path, spans} of passages.flatMap(passage => postings.owners[passage] === card.index ? postings.locate(passage) ?? [] : [])) {
		for (let index = 0, end = 0; index < spans.length; index += 2) {
			const start = end + spans[index]!;
			end = start + spans[index + 1]!;
			getOrAdd(ranges, path, () => []).push([start, end]);
		}
	}

	return ranges;
}
