// Matches a term against what sessions are called: ids, names, titles, projects, branches and agents.
import {getOrAdd} from '../basics/maps.js';
import type {Session} from '../catalog/session.js';
import {fold} from '../catalog/words.js';
import {baseName} from '../claude/paths.js';
import {hasTerm, surePieces} from './matcher.js';
import {looseMatches, loosePieces} from './near.js';
import type {Term} from './query.js';

/** Where a term was found, best first. A result's rank is the mean over the terms. */
export const tiers = {id: 0, wholeName: 1, name: 2, title: 3, place: 4, said: 5, tool: 6, loose: 7} as const;

type Label = {text: string; tier: number};

const shortestIdPrefix = 4;

export class Labels {
	/** All of a session's labels as one folded text, in which one quick look rules out nearly every session. */
	private folded: string[] | undefined;

	constructor(private readonly sessions: Session[]) {}

	/** The best tier at which each session holds the term, by id. */
	tiersOf(term: Term): Map<string, number> {
		const found = new Map<string, number>();
		// Projects and branches come again and again.
		const judged = new Map<string, boolean>();
		for (const session of this.holdingAny(surePieces(term))) {
			const label = labelsOf(session).find(({text}) => getOrAdd(judged, text, () => hasTerm(term, text)));
			if (label) {
				found.set(session.id, label.tier);
			}
		}

		for (const {id} of this.sessions.filter(session => isIdOf(term, session))) {
			found.set(id, tiers.id);
		}

		return found;
	}

	/** The ids of the sessions with a label that holds the term roughly. */
	async looselyHolding(term: Term): Promise<Set<string>> {
		const candidates = this.holdingAny(loosePieces(term)).map(session => ({id: session.id, texts: labelsOf(session).map(({text}) => text)}));
		const matching = await looseMatches(term, candidates.flatMap(({texts}) => texts));
		return new Set(candidates.filter(({texts}) => texts.some(text => matching.has(text))).map(({id}) => id));
	}

	private holdingAny(pieces: string[]): Session[] {
		this.folded ??= this.sessions.map(({name = '', title, aiTitle = '', leafSummary = '', project = '', branch = '', agent = ''}) =>
			fold(`${name}\n${title}\n${aiTitle}\n${leafSummary}\n${project.slice(project.lastIndexOf('/') + 1)}\n${branch}\n${agent}`));
		return this.sessions.filter((_, index) => pieces.some(piece => this.folded![index]!.includes(piece)));
	}
}

export function isIdOf(term: Term, session: Session): boolean {
	return term.text.length >= shortestIdPrefix && session.id.startsWith(term.text);
}

/** A name replaces the AI title on screen, but people remember both. */
function labelsOf({name, title, aiTitle, leafSummary, project, branch = '', agent = ''}: Session): Label[] {
	return [
		{text: name ?? '', tier: tiers.name},
		{text: name === undefined ? title : aiTitle ?? leafSummary ?? '', tier: tiers.title},
		{text: project === undefined ? '' : baseName(project), tier: tiers.place},
		{text: branch, tier: tiers.place},
		{text: agent, tier: tiers.place},
	];
}
