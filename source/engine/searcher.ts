// Every question about sessions goes through here: from the picker, from a command and from the MCP server.
import {matchSessionReference} from '../catalog/session-reference.js';
import {readConfig} from '../config/config.js';
import type {Card} from '../catalog/card.js';
import type {Catalog} from '../catalog/catalog.js';
import {fold} from '../catalog/words/words.js';
import {comparablePath} from '../claude/paths.js';
import {isArchived} from '../fleet/status/labels.js';
import {readFleet, type Fleet} from '../fleet/status/fleet.js';
import type {FleetSession} from '../fleet/types.js';
import {asksForState, createSessionFilter} from '../search/filters/apply.js';
import type {CardTest} from '../search/filters/card-tests.js';
import {find, type FindOptions, type SearchOutcome} from '../search/find.js';
import {parseQuery, type Query} from '../search/query.js';
import {TextIndex} from '../search/text-index.js';

/** A hard limit on which sessions exist, applied before anything is ranked or named. */
export type SessionScope = {project?: string; withoutId?: string};

type SearchOptions = SessionScope & Pick<FindOptions, 'limit' | 'signal' | 'memories' | 'isFolded'> & {
	/** Treats what was archived in Claude Code as hidden. */
	hidesArchived?: boolean;
};

/** What is known of the sessions. It is valid until the index changes or `noticeChange` is called. */
type Snapshot = {cards: Card[]; fleet: Fleet; hidden?: Promise<Set<string>>};

/** Part of a `Workspace`. It only reads. */
export class Searcher {
	private snapshot: Snapshot | undefined;
	private text: TextIndex | undefined;

	constructor(readonly catalog: Catalog) {}

	/** Call this when what is running, pinned or hidden may have changed, which the index does not show. */
	noticeChange(): void {
		this.snapshot = undefined;
	}

	fleet(): Fleet {
		return this.getSnapshot().fleet;
	}

	async search(query: Query, {hidesArchived = false, ...options}: SearchOptions): Promise<SearchOutcome> {
		const {catalog} = this;
		const hidden = await this.hidden();
		const isArchivedCard: CardTest = card => hidesArchived && catalog.loadSessions([card]).some(session => isArchived(session));
		const isHidden: CardTest = card => hidden.has(card.id) || isArchivedCard(card);
		const passesFilters = await createSessionFilter(query.filters, {catalog, fleet: this.fleet(), isHidden});
		const wantsHidden = asksForState(query.filters, 'hidden');
		return find(this.index(), query, {
			...options,
			cards: this.cardsIn(options).filter(card => (wantsHidden || !hidden.has(card.id)) && passesFilters(card)),
			isLeftOut: card => !wantsHidden && isArchivedCard(card),
			describe: cards => this.describe(cards, hidden),
		});
	}

	/** The sessions that an id, the start of one, a name or a title stands for. Hidden ones count. */
	findByReference(reference: string, scope: SessionScope = {}): FleetSession[] {
		const wanted = fold(reference.trim());
		const {names} = this.fleet();
		const fits = ({id, name, title}: Card) => id.toLowerCase().startsWith(wanted) || fold(names.get(id) ?? (name === '' ? title : name)) === wanted;
		return matchSessionReference(this.describe(this.cardsIn(scope).filter(card => fits(card))), reference);
	}

	describe(cards: Card[], hidden = new Set<string>()): FleetSession[] {
		const fleet = this.fleet();
		return this.catalog.loadSessions(cards).map(session => Object.assign(fleet.describe(session), hidden.has(session.id) && {isHidden: true}));
	}

	/** Newest first. */
	cardsIn({project, withoutId}: SessionScope): Card[] {
		const cards = withoutId === undefined ? this.catalog.cards() : this.catalog.cards().filter(({id}) => id !== withoutId);
		return project === undefined ? cards : cards.filter(card => comparablePath(this.catalog.findProject(card) ?? '') === comparablePath(project));
	}

	/** The ids of the sessions that were hidden by hand, or by a query in the configuration. */
	async hidden(): Promise<Set<string>> {
		const snapshot = this.getSnapshot();
		snapshot.hidden ??= this.findHidden(snapshot);
		return snapshot.hidden;
	}

	index(): TextIndex {
		const {cards, fleet: {names}} = this.getSnapshot();
		if (this.text?.postings.cards !== cards || JSON.stringify([...this.text.names]) !== JSON.stringify([...names])) {
			this.text = new TextIndex(this.catalog, names);
		}

		return this.text;
	}

	private getSnapshot(): Snapshot {
		const cards = this.catalog.cards();
		if (this.snapshot?.cards !== cards) {
			this.snapshot = {cards, fleet: readFleet(this.catalog.profiles, this.catalog)};
		}

		return this.snapshot;
	}

	// The `hide` queries of the configuration match exactly, since a near match would hide a session that nobody meant to.
	private async findHidden({cards, fleet}: Snapshot): Promise<Set<string>> {
		const hidden = new Set(fleet.idsThatAre('hidden'));
		const queries = readConfig().hide.map(text => parseQuery(text, {isExact: true})).filter(({terms, filters}) => terms.length + filters.length > 0);
		for (const {terms, filters} of queries) {
			const passesFilters = await createSessionFilter(filters, {catalog: this.catalog, fleet, isHidden: ({id}) => hidden.has(id)});
			const hits = terms.length > 0 ? await this.index().lookUp(terms) : [];
			const hasTerms = (card: Card) => hits.every(term => (term.presenceIn(card, false) === 'as typed') !== term.typed.isNegated);
			for (const {id} of cards.filter(card => passesFilters(card) && hasTerms(card))) {
				hidden.add(id);
			}
		}

		return hidden;
	}
}
