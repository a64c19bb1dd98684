// What each tool answers. Text is redacted before it is cut or laid out, since half a secret is hard to recognise.
import {UserError, isSystemError} from '../basics/errors.js';
import {readText} from '../basics/files.js';
import {formatPath} from '../basics/wording.js';
import {readChanges} from '../changes/changes.js';
import {openTranscript, redactSession} from '../engine/reading.js';
import {describeDeletion} from '../memory/stale-line.js';
import type {Redact} from '../redaction/redact.js';
import {changesLines, fileLines} from '../render/conversation/changes.js';
import {asPlainText} from '../render/conversation/as-text.js';
import type {RenderOptions} from '../render/conversation/render-options.js';
import {printPart, type Part} from '../render/conversation/part.js';
import {formatTime} from '../render/text/format.js';
import {missingWords} from '../render/sessions/session-row.js';
import {synonymsText} from '../render/sessions/snippet.js';
import {plainText} from '../render/text/line.js';
import type {SessionResult} from '../search/find.js';
import type {MemoryMatch} from '../search/memory-text.js';
import {parseQuery, type Query, type Term} from '../search/query.js';
import {createSnippet} from '../search/snippet.js';
import {formatAddress} from '../transcript/address.js';
import {itemText} from '../transcript/item.js';
import {stopIfCancelled, type ToolRequest} from './calls.js';
import {asQuoted, formatPage, blockQuote, quotingNote, replyLimits, type Paging} from './reply.js';
import type {AgentResult, ProjectScope} from './scope.js';

export type ToolContext = {scope: ProjectScope; redact: Redact; call: ToolRequest};

type Address = string | number;

type ReadInput = {session: string; around?: Address; from?: Address; until?: Address; tail?: number; run?: string; tools?: boolean; max_chars?: number};

const defaultHitCount = 10;
const maxLinesPerAgent = 6;

function plainRenderOptions(cwd: string | undefined): RenderOptions {
	return {width: Number.POSITIVE_INFINITY, hasColour: false, now: Date.now(), cwd};
}

function queryHints({hints}: Query): string {
	return hints.map(hint => ` ${hint}.`).join('');
}

export async function searchSessions(context: ToolContext, input: Paging & {query: string; limit?: number}): Promise<string> {
	const query = parseQuery(input.query);
	const {offset = 0, limit = defaultHitCount} = input;
	// One more than is shown tells whether there is a next page.
	const {results, terms} = await context.scope.search(query, offset + limit + 1, context.call);
	const hits = results.filter(result => result.type === 'session');
	const advice = queryHints(query);
	if (hits.length === 0) {
		return `No earlier session ${context.scope.where} matches. Try fewer or other words.${advice}`;
	}

	const entries = await Promise.all(hits.slice(offset, offset + limit).map(async hit => formatHit(context, hit, terms)));
	const heading = `Best first. To read a session, call read_session with its id as "session" and its at as "around".${advice}`;
	return formatPage({heading, entries, hasMore: hits.length > offset + limit}, input);
}

async function formatHit(context: ToolContext, hit: SessionResult, terms: Term[]): Promise<string> {
	const {at, missing} = hit;
	const {id, title, lastActiveAt, path, project} = redactSession(hit.session, context.redact);
	const facts = [
		`id: ${id}`,
		at !== undefined && `at: ${at}`,
		lastActiveAt !== undefined && `date: ${formatTime(lastActiveAt)}`,
		path === undefined && 'expired, so only its prompts are left',
		hit.snippet?.lost === 'rewound' && 'in a turn that the user rewound',
		synonymsText(hit.snippet),
		missingWords(missing)?.text,
	];
	const about = [`Title: ${title}`, context.scope.project === undefined && project !== undefined && `Project: ${formatPath(project)}`];
	const text = [...about, await redactedSnippet(context, hit, terms)].filter(Boolean).join('\n');
	return `\n${context.redact(facts.filter(Boolean).join(' · '))}\n${blockQuote(text)}`;
}

/** The engine's snippet may begin inside a secret, so this one is cut from the redacted message. */
async function redactedSnippet({scope, redact}: ToolContext, {session, at}: SessionResult, terms: Term[]): Promise<string | undefined> {
	if (at === undefined) {
		return undefined;
	}

	try {
		const {shown, part} = openTranscript(session, {around: at}, {prompts: await scope.loadPrompts(session), rewound: true, thinking: true});
		const texts: string[] = [];
		// A queued prompt is shown at a later record, and one record may hold several items, such as a call's result and the user's answer to it.
		for (let item = shown.at(part.around!); item && 'start' in item && (texts.length === 0 || item.start <= part.around!); item = shown.next(item.key)) {
			texts.push(itemText(redact(shown.opened(item))));
		}

		return createSnippet(texts.join('\n'), terms).text;
	} catch (error) {
		// A transcript that has gone since it was indexed loses its snippet, and the search still answers.
		if (error instanceof UserError) {
			return undefined;
		}

		throw error;
	}
}

export async function readSessionPart({scope, redact, call}: ToolContext, input: ReadInput): Promise<string> {
	const {tail, tools, max_chars: maxChars = replyLimits.default} = input;
	const session = await scope.session(input.session, call);
	const [around, from, until] = [input.around, input.from, input.until].map(address => address?.toString());
	const expiryNote = session.path === undefined ? ' This session has expired: only its prompts are left.' : '';
	const preface = `${quotingNote} In them, “You” is the user.${expiryNote}\n`;
	const request = {around, from, until, tail, run: input.run, maxChars: maxChars - preface.length};
	const {subject, run, shown, part, runOf} = openTranscript(session, request, {prompts: await scope.loadPrompts(session), redact});
	const formatCall = (more: Record<string, unknown>) => `read_session ${JSON.stringify({session: session.id, ...more, tools})}`;
	const howToGet = ({maxChars: wanted = 0, ...starts}: Part) => formatCall({
		...Object.fromEntries(Object.entries(starts).map(([name, start]) => [name, formatAddress({run: run?.id, start})])),
		max_chars: wanted === request.maxChars ? input.max_chars : Math.min(wanted + preface.length, replyLimits.max),
	});
	const format = asQuoted(asPlainText(subject, {...plainRenderOptions(subject.cwd), agent: run?.agent}, () => undefined), item => {
		const id = runOf(item);
		return id === undefined ? undefined : `Its run: ${formatCall({run: id})}`;
	});
	let reply = preface;
	for await (const text of printPart({shown, format, part, showsTools: tools === true, howToGet})) {
		reply += text;
	}

	return reply;
}

export async function sessionChanges({scope, redact, call}: ToolContext, input: Paging & {session: string; path?: string}): Promise<string> {
	const {path} = input;
	const session = await scope.session(input.session, call);
	const found = await readChanges(session, path === undefined ? [] : [path]);
	await stopIfCancelled(call.signal);
	const changes = redact(found);
	if (path !== undefined && changes.files.length + changes.unchanged.length === 0) {
		throw new UserError(`This session changed no file at ${path}, unless through the shell.`, 'Leave path out to list the files that it changed.');
	}

	const options = plainRenderOptions(session.cwd);
	const isList = path === undefined || changes.files.length === 0;
	const lines = isList ? changesLines(changes, options, true) : changes.files.flatMap(file => fileLines(file, options));
	const next = path === undefined ? 'For a file’s diff, send its path.' : 'Changes made through the shell are not seen.';
	const heading = `${next} For the turn behind an “at”, send it to read_session as "around".`;
	return formatPage({heading, entries: lines.slice(input.offset).map(({line}) => blockQuote(plainText(line)))}, input);
}

export async function whoKnows({scope, redact, call}: ToolContext, input: Paging & {query: string}): Promise<string> {
	const query = parseQuery(input.query);
	const agents = await scope.agents(query, call);
	if (agents.length === 0) {
		const [lost] = await scope.lostNotes(query);
		const advice = lost
			? `It was in a note that went with a removed worktree: read_session ${JSON.stringify({session: lost.location.sessionId, around: lost.at, tools: true})}`
			: 'Try fewer or other words, or search_sessions.';
		return `No agent’s memory or description ${scope.where} matches. ${advice}${queryHints(query)}`;
	}

	const heading = 'Best first. To delegate, give the Agent tool an agent’s name as subagent_type. '
		+ 'A loaded line is in its prompt from the start; for any other, tell it which file to read.';
	const entries = agents.slice(input.offset).map(agent => formatAgent(agent, redact));
	return formatPage({heading: heading + queryHints(query), entries}, input);
}

function formatAgent({row, matches, missing, terms, isCallable, getsMemory}: AgentResult, redact: Redact): string {
	const {name, scope, project, cwd = project, description, status} = redact(row);
	const facts = [
		scope === 'auto' ? 'the main conversation’s own memory, not an agent to delegate to' : `agent: ${JSON.stringify(name)}`,
		scope !== 'auto' && (scope === undefined ? 'no memory' : `${scope} memory`),
		cwd !== undefined && JSON.stringify(formatPath(cwd)),
		scope !== 'auto' && !isCallable ? 'it has no definition here, so it cannot be delegated to' : status?.text,
		isCallable && !getsMemory && matches.length > 0 && 'an agent of this name that you start does not get this memory',
		redact(missingWords(missing)?.text),
	];
	const lines = matches.slice(0, maxLinesPerAgent).flatMap(match => {
		const loading = match.injected && getsMemory ? 'loaded' : `not loaded${match.isPastCutOff ? ': past the cut-off of MEMORY.md' : ''}`;
		const state = [loading, redact(synonymsText(match.snippet))].filter(Boolean).join('; ');
		const stale = match.deletedFiles?.map(file => `[Out of date: ${JSON.stringify(redact(describeDeletion(file)))}]`) ?? [];
		return [`${JSON.stringify(redact(formatPath(match.path)))} line ${match.line} (${state})`, blockQuote(redactedMatchLine(match, terms, redact)), ...stale];
	});
	const more = matches.length > maxLinesPerAgent ? ['[More of its lines match: a narrower query gives others]'] : [];
	return ['', facts.filter(Boolean).join(' · '), ...description === undefined ? [] : [blockQuote(description)], ...lines, ...more].join('\n');
}

/** The line is taken from the redacted file, since one line alone may not show that it is part of a secret. */
function redactedMatchLine({path, line}: MemoryMatch, terms: Term[], redact: Redact): string {
	try {
		return createSnippet(redact(readText(path)).split('\n')[line - 1] ?? '', terms).text;
	} catch (error) {
		if (isSystemError(error)) {
			return '(The file can no longer be read.)';
		}

		throw error;
	}
}
