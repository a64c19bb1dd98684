// Everywhere that one term stands: as typed, in other forms, as the start of longer words, or corrected.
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

/** The passages that hold the term in one manner, and what it is worth in each. */
type HitGroup = {passages: number[]; worth: number; isAsTyped: boolean};

type Occurrences = {passages: number[]; labels: LabelHits};

/** What holds a term: a label as typed, a passage that the index says has it as typed, or anything in another spelling. */
const foundIn = {label: 1, passage: 2, otherwise: 4};

// Tool text adds next to nothing to the score of a term that was said this often, and searching it for one is slow.
// It is searched only once a session turns up that seems to lack the term.
const commonCount = {word: 1500, phrase: 50};

const maxSpellings = 24;
const shortestStem = 4;

/** It is empty until `lookUp` has run. */
export class TermHits {
	/** The term with the spellings that were found. */
	term: Term;
	readonly groups: HitGroup[] = [];
	/** Its worth in each session's labels. */
	readonly labelWorth = new Map<number, number>();
	rarity = 0;
	/** Few sessions hold it as typed or in another form. */
	isRare = false;
	/** Its commonest spellings, to ask about its neighbours with. */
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
			this.add({passages: this.passagesWith([{words: typed.words, isPrefix: false}]), labels: labels.find({...typed, isPrefix: false})}, this.rarity, true);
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

	/** When `isQuick`, it does nothing slow, and may be unsure. */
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

	/** Whether the index says that a passage has it as typed. */
	isIndexedAsTyped(passage: number): boolean {
		return this.passagesAsTyped(this.postings.cards[this.postings.owners[passage]!]!).includes(passage);
	}

	/** Whether the text of a passage has it as typed. The index knows nothing of punctuation. */
	isInText(passage: number): boolean {
		for (const {text} of this.postings.read(passage, createRawPrefilter(this.typed))) {
			if (hasTerm(this.typed, text)) {
				return true;
			}
		}

		return false;
	}

	/** What the user may have meant is worth no more than its own rarity, which is also the term's if nothing else was found. */
	private addGuess(earlier: Occurrences[], guess: Occurrences, share: number): void {
		if (guess.passages.length + guess.labels.size > 0) {
			const {rarity} = this.count(...earlier, guess);
			this.rarity = this.foundInByCard.some(Boolean) ? this.rarity : rarity;
			this.add(guess, rarity * share, false);
		}
	}

	/** A word that is still being typed is also corrected as the start of one, so that the list does not empty halfway through it. */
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

	/** Most guesses are no words at all. Once there are plenty of hits, only those that were said are sought in tool text. */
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

	/** Rarity is the mean of that among messages and among sessions: one long talk about a thing does not make it common. */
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

// Many times quicker than `flat` for long lists of numbers.
function concatenate(lists: number[][]): number[] {
	// eslint-disable-next-line unicorn/prefer-spread
	return lists.length === 1 ? lists[0]! : ([] as number[]).concat(...lists);
}
