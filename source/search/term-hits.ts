// Finds every occurrence of one term: as typed, in other forms, as the start of longer words, or with a typo corrected.
import {getOrAdd} from '../basics/maps.js';
import type {Card} from '../catalog/card.js';
import type {Phrase, Postings} from '../catalog/read/postings.js';
import type {LabelHits, Labels} from './labels.js';
import {hasTerm} from './matcher.js';
import {isPlainWord, type Term} from './query.js';
import {createRawPrefilter} from './raw-prefilter.js';
import {typoCorrections, fewResults, wordForms, formsOfLastWord, mayBeMisspelt} from './spellings.js';
import {rarity, weights} from './weights.js';

/** `unsure` means that it would take reading a transcript, or searching tool text, to tell. */
export type Presence = 'as typed' | 'near' | 'missing' | 'unsure';

/** The passages that hold one kind of spelling of the term, and what a hit of that kind is worth. */
type HitGroup = {passages: number[]; worth: number; isAsTyped: boolean};

type Occurrences = {passages: number[]; labels: LabelHits};

/**
Bit flags for where a session has the term: as typed in a label, as typed in a passage (going by the index), or anywhere in another
spelling.
*/
const foundIn = {label: 1, passage: 2, otherwise: 4};

// A term that was said this often is common. Searching tool text for it is slow and hardly changes the score, so that is put off until a
// session seems to lack the term.
const commonCount = {word: 1500, phrase: 50};

const maxSpellings = 24;
const shortestStem = 4;

/** Holds no hits until `lookUp` has run. */
export class TermHits {
	/** The term with the spellings that were found. */
	term: Term;
	readonly groups: HitGroup[] = [];
	/** What the term is worth in each session's labels, by the index of its card. */
	readonly labelWorth = new Map<number, number>();
	rarity = 0;
	/** Few sessions hold the term as typed or in another form, so it may be a typo. */
	isRare = false;
	/** The term's commonest spellings, which are used to find where it stands near another term. */
	phrases: Phrase[] = [];
	isScoredInTools = false;
	private isToolTextSearched = false;
	private readonly foundInByCard: Uint8Array;
	private readonly confirmed = new Map<number, boolean>();
	private readonly counts = new Map<Phrase, number>();
	private readonly forms: string[];
	private typedByCard: Map<number, number[]> | undefined;

	constructor(readonly typed: Term, private readonly postings: Postings) {
		this.term = typed;
		this.forms = wordForms(typed);
		this.foundInByCard = new Uint8Array(postings.cards.length);
	}

	async lookUp(labels: Labels): Promise<this> {
		const {typed, postings} = this;
		const {spelling} = weights;
		const asTyped = typed.words.length === 0 ? [] : [typed];
		const said = postings.findPassages('said', asTyped);
		const common = typed.words.length > 1 || typed.isFiller ? commonCount.phrase : commonCount.word;
		this.isScoredInTools = (said[0]?.length ?? 0) < common;
		this.isToolTextSearched = this.isScoredInTools;

		const literal = {passages: this.passagesWith(asTyped, said), labels: labels.find(typed)};
		const forms = {passages: this.passagesWithAny(toPhrases(this.forms), literal.passages.length), labels: labels.findSpellings(typed, this.forms)};
		const known = this.count(literal, forms);
		this.rarity = known.rarity;
		this.isRare = known.sessions < fewResults;
		if (typed.isPrefix) {
			const whole = {...typed, isPrefix: false};
			this.add({passages: this.passagesWith([whole]), labels: labels.find(whole)}, this.rarity, true);
		}

		this.add(literal, this.rarity * (typed.isPrefix ? spelling.unfinished : 1), true);
		this.add(forms, this.rarity * spelling.form, false);
		if (mayBeMisspelt(typed) && isPlainWord(typed) && !typed.isPrefix) {
			const longer = {passages: this.passagesWith(this.completions([typed.text])), labels: labels.find({...typed, isPrefix: true})};
			this.addGuess([literal, forms], longer, known.sessions === 0 ? spelling.unfinished : spelling.longer);
		}

		if (this.isRare) {
			const isUnknown = !this.foundInByCard.some(Boolean);
			const corrections = mayBeMisspelt(typed) ? typoCorrections(typed) : [];
			const share = isUnknown ? spelling.correction : spelling.doubtfulCorrection;
			const corrected = {passages: this.corrected(corrections, isUnknown), labels: labels.findSpellings(typed, corrections)};
			this.addGuess([literal, forms], corrected, share);
			this.addGuess([literal, forms, corrected], {passages: [], labels: await labels.findLoosely(typed)}, share * spelling.loose);
		}

		const found = [...this.counts].sort((a, b) => b[1] - a[1]).map(([phrase]) => phrase);
		const others = found.map(({words}) => words.join(' ')).filter(words => words !== typed.words.join(' ')).slice(0, maxSpellings);
		const spellings = new Set([...others, ...this.forms.filter(form => !this.isToolTextSearched || form === typed.words.join(' '))]);
		this.term = spellings.size > 0 ? {...typed, spellings} : typed;
		this.phrases = found.slice(0, 2);
		return this;
	}

	/** How a session holds the term. With `isQuick` this reads no transcript and searches no tool text, and may answer `unsure`. */
	presenceIn(card: Card, isQuick: boolean): Presence {
		const isFoundIn = (flag: number) => (this.foundInByCard[card.index]! & flag) !== 0;
		const isPlain = isPlainWord(this.typed);
		if (isFoundIn(foundIn.label) || (isFoundIn(foundIn.passage) && (isPlain || this.confirmed.get(card.index)))) {
			return 'as typed';
		}

		if (isFoundIn(foundIn.passage) && !this.confirmed.has(card.index)) {
			if (isQuick) {
				return 'unsure';
			}

			this.confirmed.set(card.index, this.passagesAsTyped(card).some(passage => this.isInText(passage)));
			return this.presenceIn(card, isQuick);
		}

		if (this.isToolTextSearched) {
			return isFoundIn(foundIn.otherwise) ? 'near' : 'missing';
		}

		if (!isQuick) {
			this.searchToolText();
		}

		return isQuick ? 'unsure' : this.presenceIn(card, isQuick);
	}

	isIn(passage: number): boolean {
		return this.groups.some(({passages}) => passages.includes(passage));
	}

	/** Whether the index, which ignores punctuation, lists the passage for the term as typed. */
	isIndexedAsTyped(passage: number): boolean {
		return this.passagesAsTyped(this.postings.cards[this.postings.owners[passage]!]!).includes(passage);
	}

	/** Reads a passage to see whether it has the term as typed, punctuation included. */
	isInText(passage: number): boolean {
		for (const {text} of this.postings.read(passage, createRawPrefilter(this.typed))) {
			if (hasTerm(this.typed, text)) {
				return true;
			}
		}

		return false;
	}

	/**
	Adds hits for a guess at what the user meant. A guess is worth its own rarity, or `teh` would make `the` look rare. If nothing else was
	found, that becomes the term's rarity too.
	*/
	private addGuess(earlier: Occurrences[], guess: Occurrences, share: number): void {
		if (guess.passages.length + guess.labels.size > 0) {
			const {rarity} = this.count(...earlier, guess);
			this.rarity = this.foundInByCard.some(Boolean) ? this.rarity : rarity;
			this.add(guess, rarity * share, false);
		}
	}

	/**
	Finds the term's corrections. A word that is still being typed is also corrected as the start of a longer one, so that `webhko` finds
	`webhooks` and the list does not empty halfway through a word.
	*/
	private corrected(spellings: string[], isUnknown: boolean): number[] {
		const {typed} = this;
		const corrections = toPhrases(spellings);
		const passages = this.passagesWithAny(corrections, isUnknown ? 0 : Number.POSITIVE_INFINITY);
		const [likeliest] = corrections.filter(phrase => this.counts.has(phrase)).sort((a, b) => this.counts.get(b)! - this.counts.get(a)!);
		const isUnfinished = isUnknown && typed.isPrefix && isPlainWord(typed) && typed.text.length > shortestStem;
		const stems = isUnfinished && !likeliest ? corrections.map(({words}) => words[0]!) : [];
		return [...passages, ...this.passagesWithAny(likeliest ? toPhrases(formsOfLastWord(likeliest.words)) : this.completions(stems), passages.length)];
	}

	private completions(stems: string[]): Phrase[] {
		const known = new Set([this.typed.text, ...this.forms]);
		return toPhrases(this.postings.completions(stems).filter(word => !known.has(word)).slice(0, maxSpellings));
	}

	/** Most guesses are not real words. Once there are plenty of hits, tool text is searched only for the guesses that somebody said. */
	private passagesWithAny(guesses: Phrase[], hitsSoFar: number): number[] {
		const said = this.postings.findPassages('said', guesses);
		const isPlenty = hitsSoFar + concatenate(said).length >= commonCount.phrase;
		const isKept = (_: unknown, index: number) => !isPlenty || said[index]!.length > 0;
		return this.passagesWith(guesses.filter((guess, index) => isKept(guess, index)), said.filter((hits, index) => isKept(hits, index)));
	}

	private passagesWith(phrases: Phrase[], said = this.postings.findPassages('said', phrases)): number[] {
		const tool = this.isToolTextSearched ? this.postings.findPassages('tool', phrases) : [];
		for (const [index, phrase] of phrases.entries()) {
			const count = said[index]!.length + ((tool[index]?.length ?? 0) * weights.toolTextInRarity);
			if (count > 0) {
				this.counts.set(phrase, count);
			}
		}

		return concatenate([...said, ...tool]);
	}

	/**
	Measures rarity both among messages and among sessions, and takes the mean, so that one long talk about a thing does not make it common.
	*/
	private count(...occurrences: Occurrences[]): {rarity: number; sessions: number} {
		const {postings} = this;
		const shares = new Float32Array(postings.cards.length);
		const counts = {messages: 0, sessions: 0, whole: 0};
		const count = (card: number, share: number) => {
			counts.messages += share;
			counts.sessions += Math.max(0, share - shares[card]!);
			counts.whole += Number(shares[card] === 0);
			shares[card] = Math.max(share, shares[card]!);
		};

		for (const {passages, labels} of occurrences) {
			for (let at = 0; at < passages.length; at++) {
				count(postings.owners[passages[at]!]!, postings.isTool(passages[at]!) ? weights.toolTextInRarity : 1);
			}

			for (const card of labels.keys()) {
				count(card, shares[card] === 1 ? 0 : 1);
			}
		}

		const amongMessages = rarity(counts.messages, Math.max(postings.saidCount, shares.length));
		return {rarity: (amongMessages + rarity(counts.sessions, shares.length)) / 2, sessions: counts.whole};
	}

	private add({passages, labels}: Occurrences, fullWorth: number, isAsTyped: boolean): void {
		const worth = fullWorth * (this.typed.isFiller ? weights.filler : 1);
		for (let at = 0; at < passages.length; at++) {
			this.foundInByCard[this.postings.owners[passages[at]!]!]! |= isAsTyped ? foundIn.passage : foundIn.otherwise;
		}

		for (const [card, weight] of labels) {
			this.foundInByCard[card]! |= isAsTyped ? foundIn.label : foundIn.otherwise;
			this.labelWorth.set(card, Math.max(this.labelWorth.get(card) ?? 0, weight * worth));
		}

		this.groups.push({passages, worth, isAsTyped});
	}

	private searchToolText(): void {
		this.isToolTextSearched = true;
		this.typedByCard = undefined;
		this.confirmed.clear();
		this.add({passages: concatenate(this.postings.findPassages('tool', [this.typed])), labels: new Map()}, 0, true);
		this.add({passages: concatenate(this.postings.findPassages('tool', toPhrases(this.forms))), labels: new Map()}, 0, false);
	}

	private passagesAsTyped({index}: Card): number[] {
		if (!this.typedByCard) {
			this.typedByCard = new Map();
			for (const passage of new Set(concatenate(this.groups.filter(({isAsTyped}) => isAsTyped).map(({passages}) => passages)))) {
				getOrAdd(this.typedByCard, this.postings.owners[passage]!, () => []).push(passage);
			}
		}

		return this.typedByCard.get(index) ?? [];
	}
}

function toPhrases(spellings: string[]): Phrase[] {
	return spellings.map(spelling => ({words: spelling.split(' '), isPrefix: false}));
}

// This is many times quicker than `flat` for long lists of numbers.
function concatenate(lists: number[][]): number[] {
	// eslint-disable-next-line unicorn/prefer-spread
	return lists.length === 1 ? lists[0]! : ([] as number[]).concat(...lists);
}
