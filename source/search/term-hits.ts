// What was found for one term, and whether a given session holds it. For a phrase or a term with punctuation, only the transcript can tell.
import {getOrAdd} from '../basics/maps.js';
import type {Card} from '../catalog/card.js';
import type {Phrase, Postings} from '../catalog/read/postings.js';
import {hasTerm} from './matcher.js';
import {isPlainWord, type Term} from './query.js';
import {createRawPrefilter} from './raw-prefilter.js';
import {concatenate, toPhrases, type HitGroup, type TermLookup} from './term-lookup.js';

/** `unsure` means that it would take reading a transcript, or searching tool text, to tell. */
export type Presence = 'as typed' | 'near' | 'missing' | 'unsure';

/** Bit flags for where a session has the term. `passage` goes by the index, which knows little of punctuation. */
const foundIn = {label: 1, passage: 2, otherSpelling: 4, synonym: 8};

export class TermHits {
	readonly typed: Term;
	/** The term with the spellings that were found. */
	readonly term: Term;
	/** The same without synonyms, which do not count in tool text. */
	readonly termInTools: Term;
	readonly groups: HitGroup[] = [];
	/** What the term is worth in each session's labels, by the index of its card. */
	readonly labelWorth = new Map<number, number>();
	readonly rarity: number;
	readonly isRare: boolean;
	readonly isScoredInTools: boolean;
	/** The term's commonest spellings, which are used to find where it stands near another term. */
	readonly phrases: Phrase[];
	private isToolTextSearched: boolean;
	private readonly foundInByCard: Uint8Array;
	private readonly confirmed = new Map<number, boolean>();
	private readonly isInTextByPassage = new Map<number, boolean>();
	private typedByCard: Map<number, number[]> | undefined;
	private prefilter: ReturnType<typeof createRawPrefilter> | undefined;

	constructor(readonly lookup: TermLookup, private readonly postings: Postings) {
		this.typed = lookup.typed;
		this.term = lookup.toTerm(true);
		this.termInTools = this.term.synonyms?.size ? lookup.toTerm(false) : this.term;
		this.rarity = lookup.rarity;
		this.isRare = lookup.isRare;
		this.isScoredInTools = lookup.isScoredInTools;
		this.isToolTextSearched = lookup.isScoredInTools;
		this.phrases = lookup.getFoundPhrases().slice(0, 2);
		this.foundInByCard = new Uint8Array(postings.cards.length);
		for (const group of lookup.groups) {
			this.add(group);
		}
	}

	/** How a session holds the term. With `isQuick` this reads no transcript and searches no tool text, and may answer `unsure`. */
	presenceIn(card: Card, isQuick: boolean): Presence {
		const flags = this.foundInByCard[card.index]!;
		const isInPassage = (flags & foundIn.passage) !== 0;
		if ((flags & foundIn.label) !== 0 || (isInPassage && (isPlainWord(this.typed) || this.confirmed.get(card.index)))) {
			return 'as typed';
		}

		const needsReading = isInPassage && !this.confirmed.has(card.index);
		if (!needsReading && this.isToolTextSearched) {
			return (flags & (foundIn.otherSpelling | foundIn.synonym)) === 0 ? 'missing' : 'near';
		}

		if (isQuick) {
			return 'unsure';
		}

		if (needsReading) {
			this.confirmed.set(card.index, this.passagesAsTyped(card).some(passage => this.isInText(passage)));
		} else {
			this.searchToolText();
		}

		return this.presenceIn(card, isQuick);
	}

	/** The synonym that stands for the term in a session which holds it in no other way. */
	findSynonymIn({index}: Card): string | undefined {
		const isInSession = ({passages, labels}: HitGroup) => labels.has(index) || passages.some(passage => this.postings.owners[passage] === index);
		const groups = this.foundInByCard[index] === foundIn.synonym ? this.groups.filter(({synonym}) => synonym !== undefined) : [];
		return groups.sort((a, b) => b.worth - a.worth).find(group => isInSession(group))?.synonym;
	}

	isIn(passage: number): boolean {
		return this.groups.some(({passages}) => passages.includes(passage));
	}

	/** Whether the index lists the passage for the term as typed. */
	isIndexedAsTyped(passage: number): boolean {
		return this.passagesAsTyped(this.postings.cards[this.postings.owners[passage]!]!).includes(passage);
	}

	/** Reads a passage to see whether it has the term as typed, punctuation included. */
	isInText(passage: number): boolean {
		this.prefilter ??= createRawPrefilter(this.typed);
		return getOrAdd(this.isInTextByPassage, passage, () => {
			for (const {text} of this.postings.read(passage, this.prefilter)) {
				if (hasTerm(this.typed, text)) {
					return true;
				}
			}

			return false;
		});
	}

	private add(group: HitGroup): void {
		const {passages, labels, worth, isAsTyped, synonym} = group;
		const {foundInByCard, postings: {owners}} = this;
		const otherwise = synonym === undefined ? foundIn.otherSpelling : foundIn.synonym;
		for (let at = 0; at < passages.length; at++) {
			foundInByCard[owners[passages[at]!]!]! |= isAsTyped ? foundIn.passage : otherwise;
		}

		for (const [card, weight] of labels) {
			foundInByCard[card]! |= isAsTyped ? foundIn.label : otherwise;
			this.labelWorth.set(card, Math.max(this.labelWorth.get(card) ?? 0, weight * worth));
		}

		this.groups.push(group);
	}

	private searchToolText(): void {
		this.isToolTextSearched = true;
		this.typedByCard = undefined;
		this.confirmed.clear();
		for (const [phrases, isAsTyped] of [[[this.typed], true], [toPhrases(this.lookup.forms), false]] as const) {
			this.add({passages: concatenate(this.postings.findPassages('tool', [...phrases])), labels: new Map(), worth: 0, isAsTyped});
		}
	}

	private passagesAsTyped({index}: Card): number[] {
		this.typedByCard ??= this.groupTypedPassages();
		return this.typedByCard.get(index) ?? [];
	}

	/** For each session, the passages that have the term's words in order, and its punctuation somewhere. */
	private groupTypedPassages(): Map<number, number[]> {
		const {postings, typed} = this;
		const inSaid = postings.findPunctuation('said', typed.text);
		const inTools = this.isToolTextSearched ? postings.findPunctuation('tool', typed.text) : [];
		const punctuated = inSaid && inTools && new Set([...inSaid, ...inTools]);
		const byCard = new Map<number, number[]>();
		for (const passage of new Set(concatenate(this.groups.filter(({isAsTyped}) => isAsTyped).map(({passages}) => passages)))) {
			if (punctuated?.has(passage) ?? true) {
				getOrAdd(byCard, postings.owners[passage]!, () => []).push(passage);
			}
		}

		return byCard;
	}
}
