// Finds every occurrence of one term: as typed, in other forms, as the start of longer words, with a typo corrected, or as a synonym.
import type {Phrase, Postings} from '../catalog/read/postings.js';
import type {Labels} from './labels.js';
import {isPlainWord, type Term} from './query.js';
import {measureRarity, type Occurrences} from './rarity.js';
import {compoundSplits, typoCorrections, fewResults, wordForms, formsOfLastWord, joinedForms, mayBeMisspelt} from './spellings.js';
import {findSynonyms} from './synonyms.js';
import {weights} from './weights.js';

/** Where one kind of spelling of the term stands, and what a hit of that kind is worth. */
export type HitGroup = Occurrences & {worth: number; isAsTyped: boolean; synonym?: string};

// A term that was said this often is common. Searching tool text for it is slow and hardly changes the score, so that is put off until a
// session seems to lack the term.
const commonCount = {word: 1500, phrase: 50};

const maxSpellings = 24;
const shortestStem = 4;

/** Holds no hits until `run` has finished. */
export class TermLookup {
	readonly groups: HitGroup[] = [];
	/** The term's other forms, whether or not they were found. */
	readonly forms: string[];
	/** The passages that have the term and its neighbour in the query as one word, by those two words: `check point`. */
	readonly compounds = new Map<string, number[]>();
	rarity = 0;
	/** Few sessions hold the term as typed or in another form, so it may be a typo. */
	isRare = false;
	isScoredInTools = false;
	/** How often each spelling was found. */
	private readonly counts = new Map<Phrase, number>();
	private readonly synonyms = new Set<string>();

	constructor(readonly typed: Term, private readonly postings: Postings, private readonly labels: Labels) {
		this.forms = wordForms(typed);
	}

	async run(): Promise<this> {
		const {typed, labels} = this;
		const {spelling} = weights;
		const asTyped = typed.words.length === 0 ? [] : [typed];
		const said = this.postings.findPassages('said', asTyped);
		const common = typed.words.length > 1 || typed.isFiller ? commonCount.phrase : commonCount.word;
		this.isScoredInTools = (said[0]?.length ?? 0) < common;

		const literal = {passages: this.findAll(asTyped, said), labels: labels.findAsTyped(typed)};
		const spellings = [...this.forms, ...compoundSplits(typed)];
		const forms = {passages: this.findGuesses(toPhrases(spellings), literal.passages.length), labels: labels.findSpellings(typed, spellings)};
		const joined = this.findJoined();
		const known = [literal, forms, joined];
		const {rarity, sessions} = measureRarity(this.postings, known);
		this.rarity = rarity;
		this.isRare = sessions < fewResults;

		// If `check point` is usually written `checkpoint`, then `point` by itself is probably not what is meant.
		const worth = rarity * (this.compounds.size > 0 ? spelling.halfOfCompound : 1);
		if (typed.isPrefix) {
			const whole = {...typed, isPrefix: false};
			this.add({passages: this.findAll([whole]), labels: labels.findAsTyped(whole)}, worth, true);
		}

		this.add(literal, worth * (typed.isPrefix ? spelling.unfinished : 1), true);
		this.add(forms, worth * spelling.form, false);
		this.add(joined, rarity, false);
		if (mayBeMisspelt(typed) && isPlainWord(typed) && !typed.isPrefix) {
			const longer = {passages: this.findAll(this.findCompletions([typed.text])), labels: labels.findAsTyped({...typed, isPrefix: true})};
			this.addGuess(known, longer, (sessions === 0 ? spelling.unfinished : spelling.longer) * worth / rarity);
		}

		const synonyms = findSynonyms(typed, this.forms);
		if (this.isRare) {
			await this.addCorrections(known, synonyms.length > 0);
		}

		this.addSynonyms(synonyms);
		return this;
	}

	/** The spellings that were found, commonest first. */
	getFoundPhrases(): Phrase[] {
		return [...this.counts].sort((a, b) => b[1] - a[1]).map(([phrase]) => phrase);
	}

	/** The term, with the spellings and synonyms to highlight. */
	toTerm(hasSynonyms: boolean): Term {
		const {typed, forms} = this;
		const synonyms = hasSynonyms ? this.synonyms : new Set<string>();
		const typedWords = typed.words.join(' ');
		const found = this.getFoundPhrases().map(({words}) => words.join(' ')).filter(words => words !== typedWords);
		// A common term's forms may yet turn up in tool text.
		const possible = forms.filter(form => !this.isScoredInTools || form === typedWords);
		const spellings = new Set([...found.slice(0, maxSpellings), ...possible, ...synonyms]);
		return spellings.size > 0 ? {...typed, spellings, synonyms} : typed;
	}

	/** Finds the term joined to a neighbour. */
	private findJoined(): Occurrences {
		const {pairs = []} = this.typed;
		for (const pair of pairs) {
			const passages = this.findGuesses(toPhrases(joinedForms(pair)), Number.POSITIVE_INFINITY);
			if (passages.length > 0) {
				this.compounds.set(pair, passages);
			}
		}

		const words = [...this.compounds.keys()].flatMap(pair => joinedForms(pair));
		return {passages: concatenate([...this.compounds.values()]), labels: this.labels.findSpellings(this.typed, words)};
	}

	/** A synonym counts only where it was said, and is worth no more than its own rarity: `purge` must not make `delete` look rare. */
	private addSynonyms(synonyms: string[][]): void {
		const {postings, typed, rarity: typedRarity} = this;
		const isUnknown = this.isEmpty();
		const said = postings.findPassages('said', toPhrases(synonyms.flat()));
		for (const forms of synonyms) {
			const hits = said.splice(0, forms.length);
			const found = {passages: concatenate(hits), labels: this.labels.findSpellings(typed, forms)};
			if (found.passages.length + found.labels.size > 0) {
				const rarity = Math.min(typedRarity, measureRarity(postings, [found]).rarity);
				this.rarity = isUnknown ? Math.min(this.rarity, rarity) : this.rarity;
				this.add(found, rarity * weights.spelling.synonym, false, forms[0]);
				for (const form of forms.filter((_, index) => hits[index]!.length > 0 || found.labels.size > 0)) {
					this.synonyms.add(form);
				}
			}
		}
	}

	/** A correction is doubtful if the word as typed is found somewhere, or is a known word. */
	private async addCorrections(known: Occurrences[], isKnownWord: boolean): Promise<void> {
		const {typed, labels} = this;
		const isUnknown = this.isEmpty() && !isKnownWord;
		const corrections = mayBeMisspelt(typed) ? typoCorrections(typed) : [];
		const share = isUnknown ? weights.spelling.correction : weights.spelling.doubtfulCorrection;
		const corrected = {passages: this.findCorrections(corrections, isUnknown), labels: labels.findCorrections(typed, corrections)};
		this.addGuess(known, corrected, share);
		this.addGuess([...known, corrected], {passages: [], labels: await labels.findLoosely(typed)}, share * weights.spelling.loose);
	}

	/**
	Adds hits for a guess at what the user meant. A guess is worth its own rarity, or `teh` would make `the` look rare. If nothing else was
	found, that becomes the term's rarity too.
	*/
	private addGuess(earlier: Occurrences[], guess: Occurrences, share: number): void {
		if (guess.passages.length + guess.labels.size > 0) {
			const {rarity} = measureRarity(this.postings, [...earlier, guess]);
			this.rarity = this.isEmpty() ? rarity : this.rarity;
			this.add(guess, rarity * share, false);
		}
	}

	/**
	A word that is still being typed is also corrected as the start of a longer one, so that `webhko` finds `webhooks` and the list does not
	empty halfway through a word.
	*/
	private findCorrections(spellings: string[], isUnknown: boolean): number[] {
		const {typed, counts} = this;
		const isUnfinished = isUnknown && typed.isPrefix && isPlainWord(typed) && typed.text.length > shortestStem;
		const completions = isUnfinished && this.countSaid(toPhrases(spellings)) === 0 ? this.findCompletions(spellings) : [];
		// If `migart` is well explained by `migration`, its hundreds of other corrections are not worth looking up in tool text.
		const isExplained = this.countSaid(completions) >= commonCount.phrase;
		const corrections = toPhrases(spellings.filter(spelling => !isExplained || completions.some(({words}) => words[0]!.startsWith(spelling))));
		const passages = this.findGuesses(corrections, isUnknown ? 0 : Number.POSITIVE_INFINITY);
		const [likeliest] = corrections.filter(phrase => counts.has(phrase)).sort((a, b) => counts.get(b)! - counts.get(a)!);
		const related = likeliest ? toPhrases(formsOfLastWord(likeliest.words)) : completions;
		return concatenate([passages, this.findGuesses(related, passages.length)]);
	}

	private countSaid(phrases: Phrase[]): number {
		return this.postings.findPassages('said', phrases).reduce((sum, hits) => sum + hits.length, 0);
	}

	private findCompletions(stems: string[]): Phrase[] {
		const known = new Set([this.typed.text, ...this.forms]);
		return toPhrases(this.postings.completions(stems).filter(word => !known.has(word)).slice(0, maxSpellings));
	}

	/** Most guesses are not real words. Once there are plenty of hits, tool text is searched only for the guesses that somebody said. */
	private findGuesses(guesses: Phrase[], hitsSoFar: number): number[] {
		const said = this.postings.findPassages('said', guesses);
		const isPlenty = said.reduce((sum, hits) => sum + hits.length, hitsSoFar) >= commonCount.phrase;
		const isKept = (_: unknown, index: number) => !isPlenty || said[index]!.length > 0;
		return this.findAll(guesses.filter((guess, index) => isKept(guess, index)), said.filter((hits, index) => isKept(hits, index)));
	}

	private findAll(phrases: Phrase[], said = this.postings.findPassages('said', phrases)): number[] {
		const tool = this.isScoredInTools ? this.postings.findPassages('tool', phrases) : [];
		for (const [index, phrase] of phrases.entries()) {
			const count = said[index]!.length + ((tool[index]?.length ?? 0) * weights.toolTextInRarity);
			if (count > 0) {
				this.counts.set(phrase, count);
			}
		}

		return concatenate([...said, ...tool]);
	}

	private add(found: Occurrences, worth: number, isAsTyped: boolean, synonym?: string): void {
		this.groups.push({...found, worth: worth * (this.typed.isFiller ? weights.filler : 1), isAsTyped, synonym});
	}

	private isEmpty(): boolean {
		return this.groups.every(({passages, labels}) => passages.length + labels.size === 0);
	}
}

export function toPhrases(spellings: string[]): Phrase[] {
	return spellings.map(spelling => ({words: spelling.split(' '), isPrefix: false}));
}

// This is many times quicker than `flat` for long lists of numbers.
export function concatenate(lists: number[][]): number[] {
	// eslint-disable-next-line unicorn/prefer-spread
	return lists.length === 1 ? lists[0]! : ([] as number[]).concat(...lists);
}
