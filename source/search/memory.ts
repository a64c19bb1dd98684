// The query language, applied to memory. It is as forgiving as it is with sessions, and scores on the same scale.
import {fold} from '../catalog/words/words.js';
import {linkTitles} from '../claude/memory/notes.js';
import {baseName} from '../claude/paths.js';
import type {Agent} from '../memory/agents.js';
import {memoryFiles, type Memory} from '../memory/memory.js';
import {agentRow, memoryRow, type AgentRow} from '../memory/row.js';
import {createMemoryFilter} from './filters/apply.js';
import {looseMatches} from './loose.js';
import {hasTerm} from './matcher.js';
import {
	firstLine, foldedTexts, memoryHasTerm, findMatchingLines, findNearWords, type MemoryMatch,
} from './memory-text.js';
import {createTerm, toWordsInARow, wantedTerms, type Query, type Term} from './query.js';
import {shortlist, judgeMatch, type Candidate, type MatchVerdict} from './shortlist.js';
import {fewResults, formsAndCompounds, wordForms} from './spellings.js';
import {findSynonyms} from './synonyms.js';
import type {Presence} from './term-hits.js';
import {fitToPeriod} from './time-words.js';
import {bonus, maxQuotedSessions, rarity, weights} from './weights.js';

export type MemoryResult = {
	type: 'memory';
	row: AgentRow;
	isNear: boolean;
	/** The query's words that the memory lacks, as typed. */
	missing: string[];
	/** Best first. */
	matches: MemoryMatch[];
	/** The query's terms, with the spellings that were found. */
	terms: Term[];
};

type MemoryCandidate = Candidate & {toResult(verdict: MatchVerdict): MemoryResult};

/** How rare a term is among sessions. Memories that are ranked among sessions use this, so that their scores compare. */
type SessionTermStats = {rarity: number; isRare: boolean};

/** An agent or a memory to search. Most do not match, so `toRow` is called only for those that do. */
type Subject = Pick<AgentRow, 'name' | 'scope' | 'project' | 'description'> & {memory?: Memory; toRow: () => AgentRow};

/** `term` has the spellings to seek in the subject's lines. Synonyms are among them only where it has the word in no other way. */
type TermMatch = {presence: Presence; weight: number; term?: Term};

/** The memories that match, to be ranked among sessions. A query of filters alone matches none. */
export async function memoryCandidates(memories: Memory[], query: Query, sessionStats: SessionTermStats[]): Promise<MemoryCandidate[]> {
	const subjects = (wantedTerms(query).length === 0 ? [] : memories.filter(memory => memoryFiles(memory).length > 0))
		.map(memory => ({name: memory.agent, scope: memory.scope, project: memory.project, memory, toRow: () => memoryRow(memory)}));
	return subjects.length > 0 ? rankSubjects(subjects, query, sessionStats) : [];
}

/** The agents that match, best first. For a query of filters alone they keep their order. */
export async function searchAgents(agents: Agent[], query: Query): Promise<MemoryResult[]> {
	const subjects = agents.map(agent => {
		const row = agentRow(agent);
		return {...row, memory: agent.memory, toRow: () => row};
	});
	const {listed} = await shortlist(await rankSubjects(subjects, query), Number.POSITIVE_INFINITY);
	return listed.map(({candidate, verdict}) => candidate.toResult(verdict));
}

async function rankSubjects(all: Subject[], query: Query, sessionStats?: SessionTermStats[]): Promise<MemoryCandidate[]> {
	const passesFilters = createMemoryFilter(query.filters);
	const isWanted = ({name, project, cwd, changedAt}: AgentRow) => passesFilters({agent: name, project, cwd, time: changedAt});
	const subjects = query.filters.length > 0 ? all.filter(subject => isWanted(subject.toRow())) : all;
	const found = await Promise.all(query.terms.map(async (term, index) => lookUp(term, subjects, sessionStats?.[index])));
	const wanted = found.filter(({term}) => !term.isNegated);
	const quotation = toQuotation(query);
	const isCandidate = (index: number) => wanted.every(({termMatches}) => termMatches[index]!.presence !== 'missing');
	const quoted = subjects.filter(({memory}, index) => quotation && memory && isCandidate(index) && memoryHasTerm(memory, quotation));
	return subjects.flatMap((subject, index) => {
		const verdict = judgeMatch(query.terms, position => found[position]!.termMatches[index]!.presence);
		if (!verdict) {
			return [];
		}

		const {memory} = subject;
		const isQuoted = quoted.length <= maxQuotedSessions && quoted.includes(subject);
		const terms = wanted.map(({term, termMatches}) => termMatches[index]!.term ?? term);
		const matches = memory && wanted.length > 0 ? findMatchingLines(memory, terms, {limit: sessionStats && 1, quotation: isQuoted ? quotation : undefined}) : [];
		// As with a session, a word counts for more in the best line or in a name than elsewhere.
		let score = 0;
		for (const {term, worth, termMatches} of wanted) {
			const {weight} = termMatches[index]!;
			const isTogether = weight > weights.place.user || hasTerm(term, matches[0]?.snippet.text ?? subject.description ?? '');
			score += worth * weight * (weights.anywhere + Number(isTogether));
		}

		// A worktree's files have the time of its checkout, which must not put it ahead of the main checkout.
		const {changedAt = 0} = wanted.length > 0 && !memory?.differsFrom ? subject.toRow() : {};
		score *= query.period ? 1 + (weights.period * fitToPeriod(changedAt, query.period)) : 1;
		const toResult = ({isNear, missing}: MatchVerdict): MemoryResult => ({
			type: 'memory',
			row: subject.toRow(),
			isNear,
			missing: missing.map(({typed}) => typed),
			matches: sessionStats && matches.length === 0 ? [firstLine(memory!)] : matches,
			terms: found.map(({term}) => term),
		});
		return {score: score + (isQuoted ? bonus.quotation : 0), judge: () => verdict, toResult, changedAt};
	}).sort((a, b) => b.score - a.score || b.changedAt - a.changedAt);
}

async function lookUp(typed: Term, subjects: Subject[], sessionStats?: SessionTermStats): Promise<{term: Term; worth: number; termMatches: TermMatch[]}> {
	const termMatches = subjects.map((): TermMatch => ({presence: 'missing', weight: 0}));
	const count = () => termMatches.filter(({weight}) => weight > 0).length;
	const add = (presence: Presence, getWeight: (subject: Subject) => number) => {
		for (const [index, subject] of subjects.entries()) {
			const weight = termMatches[index]!.weight > 0 ? 0 : getWeight(subject);
			termMatches[index] = weight > 0 ? {presence, weight} : termMatches[index]!;
		}
	};

	let term: Term = {...typed, spellings: new Set(formsAndCompounds(typed))};
	add('as typed', subject => weighTerm(subject, typed));
	add('near', subject => term.spellings!.size > 0 ? weighTerm(subject, term) * weights.spelling.form : 0);
	if (count() < fewResults && (sessionStats?.isRare ?? true)) {
		const share = count() === 0 ? weights.spelling.correction : weights.spelling.doubtfulCorrection;
		const texts = subjects.flatMap(({memory, name, description = ''}) => [...memory ? foldedTexts(memory) : [], fold(`${name} ${description}`)]);
		term = {...typed, spellings: new Set([...term.spellings!, ...findNearWords(texts, typed)])};
		const closeness = await looseMatches(typed, subjects.flatMap(subject => looseLabels(subject)));
		add('near', subject => weighTerm(subject, term) * share);
		add('near', subject => Math.max(0, ...looseLabels(subject).map(label => closeness.get(label) ?? 0)) * weights.spelling.loose * share);
	}

	const worth = (sessionStats?.rarity ?? rarity(count(), subjects.length)) * (typed.isFiller ? weights.filler : 1);
	const synonyms = new Set(findSynonyms(typed, wordForms(typed)).flat());
	if (synonyms.size > 0) {
		for (const match of termMatches.filter(({weight}) => weight > 0)) {
			match.term = term;
		}

		term = {...typed, spellings: new Set([...term.spellings!, ...synonyms]), synonyms};
		add('near', subject => weighTerm(subject, term) * weights.spelling.synonym);
	}

	return {term, termMatches, worth};
}

function toQuotation(query: Query): Term | undefined {
	const {words, isPrefix = false} = toWordsInARow(query) ?? {};
	return words && {...createTerm(words.join(' ')), isPrefix, spellings: new Set([words.join(' ')])};
}

function weighTerm({name, scope, project, description, memory}: Subject, term: Term): number {
	// A project's auto memory is always named `main`, which would make that word match every project.
	if (scope !== 'auto' && hasTerm(term, name)) {
		return weights.place.title;
	}

	if (memory && memoryHasTerm(memory, term)) {
		return weights.place.user;
	}

	if (project !== undefined && hasTerm(term, baseName(project))) {
		return weights.place.setting;
	}

	return hasTerm(term, description ?? '') ? weights.place.summary : 0;
}

function looseLabels({name, project, memory}: Subject): string[] {
	return [name, ...project === undefined ? [] : [baseName(project)], ...linkTitles(memory?.memoryIndex?.text ?? '')];
}
