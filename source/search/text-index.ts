// The full text and the labels of every session, asked about one term at a time.
import path from 'node:path';
import type {Catalog} from '../catalog/catalog.js';
import {Postings, type Hits, type PlacedExcerpt} from '../catalog/postings.js';
import type {Session} from '../catalog/session.js';
import type {TextClass} from '../transcript/searchable.js';
import {Labels} from './labels.js';
import {hasTerm} from './matcher.js';
import {isPlainWord, termOf, type Term} from './query.js';
import {rawTest} from './raw-test.js';

// How much text is read in the hope of one message that holds every term.
const snippetBudgetBytes = 96 * 1024;
// A common word's hits in ten thousand sessions take megabytes.
const cachedTerms = 2;

const classes: TextClass[] = ['said', 'tool'];

type Lookup = {hits: Map<string, Hits>; confirmed: Map<string, TextClass | undefined>; labelled?: Map<string, number>; loose?: Promise<Set<string>>};

/** Valid while `catalog.sessions()` is the same array. Terms are cached, since typing repeats all but the last. */
export class TextIndex {
	readonly sessions: Session[];
	private readonly postings: Map<string, Postings>;
	private readonly labels: Labels;
	private readonly cache = new Map<string, Lookup>();

	constructor(readonly catalog: Catalog) {
		this.sessions = catalog.sessions();
		this.labels = new Labels(this.sessions);
		this.postings = new Map(catalog.shelves.map(shelf => [shelf.store.profile.claudeDir, new Postings(shelf, this.sessions)]));
	}

	labelTiers(term: Term): Map<string, number> {
		const lookup = this.lookUp(term);
		lookup.labelled ??= this.labels.tiersOf(term);
		return lookup.labelled;
	}

	async looselyLabelled(term: Term): Promise<Set<string>> {
		const lookup = this.lookUp(term);
		lookup.loose ??= this.labels.looselyHolding(term);
		return lookup.loose;
	}

	/** A function that gives the best class of a session's text that may hold the term. */
	likelyClass(term: Term): (session: Session) => TextClass | undefined {
		const {hits} = this.lookUp(term);
		return ({id}) => {
			const found = hits.get(id);
			return found && (found.said.length > 0 ? 'said' : 'tool');
		};
	}

	/** The best class that does hold it. For a phrase or a term with punctuation, that takes reading the text. */
	confirmedClass(term: Term, session: Session): TextClass | undefined {
		const {hits, confirmed} = this.lookUp(term);
		const found = hits.get(session.id);
		if (found && !confirmed.has(session.id)) {
			confirmed.set(session.id, classes.find(textClass => found[textClass].length > 0 && (isPlainWord(term) || this.firstWith(term, session, textClass))));
		}

		return confirmed.get(session.id);
	}

	/** The message to show for a session: one with every term if there is one, else one with the rarest. */
	locate(terms: Term[], session: Session): PlacedExcerpt | undefined {
		const held = terms
			.map(term => ({term, textClass: this.confirmedClass(term, session), sessions: this.lookUp(term).hits.size}))
			.filter(({textClass}) => textClass !== undefined)
			.sort((a, b) => a.sessions - b.sessions);
		const [rarest] = held;
		return rarest && ((held.length > 1 ? this.firstWithAll(held.map(({term}) => term), session) : undefined) ?? this.firstWith(rarest.term, session, rarest.textClass!));
	}

	/** The result whose output was saved to this file. It names the file, so the index can find it. */
	resultSavedAs(file: string, session: Session): PlacedExcerpt | undefined {
		return this.firstWith(termOf(path.basename(file)), session, 'tool');
	}

	/** Call before a query. Its own terms stay, since typing changes only the last. */
	trimCache(terms: Term[]): void {
		const kept = new Set(terms.map(({text}) => text));
		for (const key of [...this.cache.keys()].filter(key => !kept.has(key.slice(key.indexOf(' ') + 1))).slice(0, -cachedTerms)) {
			this.cache.delete(key);
		}
	}

	private firstWith(term: Term, session: Session, textClass: TextClass): PlacedExcerpt | undefined {
		const ids = this.lookUp(term).hits.get(session.id)?.[textClass] ?? [];
		for (const excerpt of this.postings.get(session.claudeDir)!.read(ids, textClass, rawTest([term]))) {
			if (hasTerm(term, excerpt.text)) {
				return excerpt;
			}
		}

		return undefined;
	}

	private firstWithAll(terms: Term[], session: Session): PlacedExcerpt | undefined {
		const mayHold = rawTest(terms);
		let budget = snippetBudgetBytes;
		const isWorthParsing = (bytes: Buffer) => {
			budget -= bytes.length;
			return budget < 0 || mayHold(bytes);
		};

		for (const textClass of classes) {
			const [first = [], ...others] = terms.map(term => this.lookUp(term).hits.get(session.id)![textClass]);
			const sets = others.map(ids => new Set(ids));
			for (const excerpt of this.postings.get(session.claudeDir)!.read(first.filter(id => sets.every(ids => ids.has(id))), textClass, isWorthParsing)) {
				const hasAll = terms.every(term => hasTerm(term, excerpt.text));
				if (hasAll || budget < 0) {
					return hasAll ? excerpt : undefined;
				}
			}
		}

		return undefined;
	}

	private lookUp(term: Term): Lookup {
		const key = `${Number(term.isPrefix)}${Number(term.isPhrase)}${Number(term.spellings !== undefined)} ${term.text}`;
		let entry = this.cache.get(key);
		if (!entry) {
			entry = {hits: new Map(), confirmed: new Map()};
			for (const postings of term.words.length > 0 ? this.postings.values() : []) {
				postings.collect(term, entry.hits);
			}

			this.cache.set(key, entry);
		}

		return entry;
	}
}
