// Matches a term against what sessions are called: ids, names, titles, projects, branches and agents.
import {getOrAdd} from '../basics/maps.js';
import type {Card} from '../catalog/card.js';
import type {Catalog} from '../catalog/catalog.js';
import {fold, splitWords} from '../catalog/words/words.js';
import {baseName} from '../claude/paths.js';
import {createLoosePrefilter, looseMatches} from './loose.js';
import {hasTerm, toLoosePattern} from './matcher.js';
import {isPlainWord, type Term} from './query.js';
import {splitInHalves} from './spellings.js';
import {weights} from './weights.js';

/** The weight of the best label that holds a term, by the index of each session's card. */
export type LabelHits = Map<number, number>;

type Label = {text: string; weight: number};

export const shortestIdPrefix = 4;

export class Labels {
	private readonly cards: Card[];
	private readonly projects = new Map<string, string>();
	/** For each card, all of its labels as one folded text. One regular expression over these rules out nearly every session. */
	private folded: string[] | undefined;
	private allText: string | undefined;
	/** For each card, whether its labels are ASCII without camelCase, so that a pattern alone finds their words. */
	private readonly isPlain: Array<boolean | undefined>;
	private allIds: string | undefined;

	/** `names` holds the names given with `ccmuster rename`, by session id. */
	constructor(private readonly catalog: Catalog, private readonly names: Map<string, string>) {
		this.cards = catalog.cards();
		this.isPlain = this.cards.map(() => undefined);
	}

	warmUp(): void {
		this.getAllText();
	}

	findAsTyped(term: Term): LabelHits {
		const hits = this.findMatching(term, [term.words[0] ?? '']);
		for (const {index} of this.cardsWithId(term)) {
			hits.set(index, weights.place.name);
		}

		return hits;
	}

	/** The sessions whose labels hold any of the spellings. Some that hold the term as typed may be among them. */
	findSpellings(term: Term, spellings: string[], within = this.getAllText()): LabelHits {
		const present = keepPresent(spellings, within);
		return present.length === 0 ? new Map<number, number>() : this.findMatching({...term, spellings: new Set(present)}, present);
	}

	/** A typo has hundreds of corrections, but each holds one of the word's halves, and few labels do. */
	findCorrections(term: Term, corrections: string[]): LabelHits {
		const half = isPlainWord(term) ? new RegExp(splitInHalves(term.text).join('|')) : undefined;
		return this.findSpellings(term, corrections, half && this.foldedLabels().filter(text => half.test(text)).join('\n'));
	}

	async findLoosely(term: Term): Promise<LabelHits> {
		const prefilter = createLoosePrefilter(term);
		const candidates = (prefilter ? this.cardsPassing(prefilter) : []).map(card => ({card, labels: this.getLabels(card)}));
		const closeness = await looseMatches(term, candidates.flatMap(({labels}) => labels.map(({text}) => text)));
		return new Map(candidates
			.map(({card, labels}): [number, number] => [card.index, Math.max(...labels.map(({text, weight}) => weight * (closeness.get(text) ?? 0)))])
			.filter(([, weight]) => weight > 0));
	}

	cardsWithId(term: Term): Card[] {
		this.allIds ??= `\n${this.cards.map(({id}) => id).join('\n')}`;
		return term.text.length >= shortestIdPrefix && this.allIds.includes(`\n${term.text}`) ? this.cards.filter(card => this.isIdPrefix(term, card)) : [];
	}

	isIdPrefix({text}: Term, {id}: Card): boolean {
		return text.length >= shortestIdPrefix && id.startsWith(text);
	}

	/** Whether these words are the session's whole name, whatever stands between them. */
	isNamed(card: Card, words: string): boolean {
		const name = this.getName(card);
		return name !== '' && splitWords(fold(name)).join(' ') === words;
	}

	/** Only labels that hold one of `starts` are looked at closely. */
	private findMatching(term: Term, starts: string[]): LabelHits {
		const hits: LabelHits = new Map();
		const folded = this.foldedLabels();
		const isWhole = isPlainWord(term) && !term.isPrefix && !term.spellings;
		const asWord = new RegExp(`(?<![a-z0-9])(?:${toLoosePattern(starts)})${isWhole ? '(?![a-z0-9])' : ''}`);
		const isOneWord = isPlainWord(term) && !term.spellings;
		for (const card of this.cardsPassing(new RegExp(toLoosePattern(starts)))) {
			// Most of these hits lie inside a word, as `log` does in `catalog`. That counts only in a camelCase name, or in a script without spaces.
			const position = folded[card.index]!.search(asWord);
			const isPlain = this.hasPlainLabels(card);
			const weight = isPlain && position === -1
				? undefined
				: (isPlain && isOneWord ? this.getWeightAt(card, position) : this.getLabels(card).find(({text}) => text !== '' && hasTerm(term, text))?.weight);
			if (weight !== undefined) {
				hits.set(card.index, weight);
			}
		}

		return hits;
	}

	private hasPlainLabels(card: Card): boolean {
		this.isPlain[card.index] ??= !/\S[A-Z]|[^\0-~]/.test(this.joinedLabels(card));
		return this.isPlain[card.index]!;
	}

	/** The weight of the label at a position in a card's joined labels. */
	private getWeightAt(card: Card, position: number): number {
		const {name, title, setting} = weights.place;
		const nameEnd = this.getName(card).length;
		return position < nameEnd ? name : (position <= nameEnd + card.title.length ? title : setting);
	}

	private cardsPassing(prefilter: RegExp): Card[] {
		const folded = this.foldedLabels();
		return this.cards.filter((_, index) => prefilter.test(folded[index]!));
	}

	private getAllText(): string {
		this.allText ??= this.foldedLabels().join('\n');
		return this.allText;
	}

	private foldedLabels(): string[] {
		this.folded ??= this.cards.map(card => fold(this.joinedLabels(card)));
		return this.folded;
	}

	private joinedLabels(card: Card): string {
		return `${this.getName(card)}\n${card.title}\n${this.getProject(card)}\n${card.branchAndAgent}`;
	}

	/** A session's labels, the one with the greatest weight first. */
	private getLabels(card: Card): Label[] {
		const {name, title, setting} = weights.place;
		return [
			{text: this.getName(card), weight: name},
			{text: card.title, weight: title},
			...[this.getProject(card), ...card.branchAndAgent.split('\n')].map(text => ({text, weight: setting})),
		];
	}

	private getName({id, name}: Card): string {
		return this.names.get(id) ?? name;
	}

	private getProject(card: Card): string {
		return this.projects.get(card.cwd) ?? getOrAdd(this.projects, card.cwd, () => baseName(this.catalog.findProject(card) ?? ''));
	}
}

/** Trying each spelling on each label would be slow, so this first sees which occur in the text of all of them. */
function keepPresent(spellings: string[], text: string): string[] {
	const pattern = toLoosePattern(spellings.toSorted((a, b) => b.length - a.length));
	const matches = new Set(spellings.length > 0 && text !== '' ? text.match(new RegExp(pattern, 'g')) : []);
	const present = [...matches].map(match => splitWords(match).join('')).join(' ');
	return spellings.filter(spelling => present.includes(spelling.replaceAll(' ', '')));
}
