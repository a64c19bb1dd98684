// The full text and the labels of every session, asked about one term at a time.
import {getOrAdd} from '../basics/maps.js';
import type {Card} from '../catalog/card.js';
import type {Catalog} from '../catalog/catalog.js';
import {Postings, type Phrase} from '../catalog/read/postings.js';
import {shortPrefixLength} from '../catalog/words/words.js';
import {Labels} from './labels.js';
import type {Term} from './query.js';
import {joinedForms} from './spellings.js';
import {hasSynonyms} from './synonyms.js';
import {TermHits} from './term-hits.js';
import {TermLookup, concatenate, toPhrases} from './term-lookup.js';
import {maxQuotedSessions, nearDistance} from './weights.js';

// The cache is small, because a common word's hits in ten thousand sessions take megabytes.
const cachedTerms = 8;

/** Valid for as long as `catalog.cards()` gives the same array. Terms are cached, since each key changes only the last one. */
export class TextIndex {
	readonly postings: Postings;
	readonly labels: Labels;
	private cache = new Map<string, TermHits>();
	private readonly isCompoundByPair = new Map<string, boolean>();
	private readonly neighbours = new WeakMap<TermHits, Map<string, number[]>>();

	constructor(readonly catalog: Catalog, readonly names: Map<string, string>) {
		this.postings = new Postings(catalog);
		this.labels = new Labels(catalog, names);
	}

	/** Loads now what the first search would. */
	warmUp(): void {
		this.postings.warmUp();
		this.labels.warmUp();
	}

	async lookUp(terms: Term[]): Promise<TermHits[]> {
		const found: Array<[string, TermHits]> = [];
		for (const term of terms.map(term => this.withKnownPairs(term))) {
			const key = JSON.stringify(term);
			found.push([key, this.cache.get(key) ?? new TermHits(await new TermLookup(term, this.postings, this.labels).run(), this.postings)]);
			this.cache.delete(key);
		}

		this.cache = new Map([...[...this.cache].slice(-cachedTerms), ...found]);
		return found.map(([, hits]) => hits);
	}

	/** The messages that have the query's words in a row, unless many of the sessions searched do: `fix the tests` quotes nobody. */
	findQuotations(words: Phrase | undefined, searched: Card[]): number[] {
		const passages = words ? this.postings.findPassages('said', [words])[0]! : [];
		const owners = new Set(passages.map(passage => this.postings.owners[passage]));
		return owners.size <= maxQuotedSessions || searched.filter(({index}) => owners.has(index)).length <= maxQuotedSessions ? passages : [];
	}

	/** The passages in which two terms stand near each other. */
	findNearEachOther(first: TermHits, second: TermHits): number[] {
		const known = this.neighbours.get(second) ?? new Map<string, number[]>();
		this.neighbours.set(second, known);
		const key = JSON.stringify(first.typed);
		if (!known.has(key)) {
			const pairs = first.phrases.flatMap(a => second.phrases.map((b): [Phrase, Phrase] => [a, b]));
			// In tool text, NEAR is too slow for short prefixes and for common words.
			const whole = pairs.filter(pair => pair.every(({isPrefix, words}) => !isPrefix || words.at(-1)!.length > shortPrefixLength));
			const inTools = first.isScoredInTools && second.isScoredInTools ? whole : [];
			known.set(key, [...new Set([
				...second.lookup.compounds.get(`${first.typed.text} ${second.typed.text}`) ?? [],
				...pairs.length > 0 ? this.postings.findTogether('said', pairs, nearDistance) : [],
				...inTools.length > 0 ? this.postings.findTogether('tool', inTools, nearDistance) : [],
			])]);
		}

		return known.get(key)!;
	}

	/** Drops the pairs that mean nothing together, so that a term stays cached while its neighbour is being typed. */
	private withKnownPairs(term: Term): Term {
		const pairs = term.pairs?.filter(pair => hasSynonyms(pair) || getOrAdd(this.isCompoundByPair, pair, () => this.isCompound(pair)));
		return {...term, pairs: pairs?.length ? pairs : undefined};
	}

	/** Whether two words were said as one more often than apart. */
	private isCompound(pair: string): boolean {
		const together = concatenate(this.postings.findPassages('said', toPhrases(joinedForms(pair)))).length;
		return together > 0 && together > this.postings.findPassages('said', toPhrases([pair]))[0]!.length;
	}
}
