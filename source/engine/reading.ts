// Opens a session, or one of its runs, for `show`, the MCP server and the reader's export.
import path from 'node:path';
import {UserError, exitCodes} from '../basics/errors.js';
import {withFile} from '../basics/files.js';
import {plural} from '../basics/wording.js';
import type {Session} from '../catalog/session.js';
import type {Entry} from '../claude/records/entry.js';
import {listRuns, readRunDetails, runId} from '../claude/layout.js';
import {readTranscriptLines} from '../claude/records/record.js';
import {findRun} from '../claude/records/side-files.js';
import {startsRun} from '../claude/records/tools.js';
import {lineStart} from '../jsonl/lines.js';
import type {Redact} from '../redaction/redact.js';
import {abridge} from '../render/conversation/abridge.js';
import type {Part} from '../render/conversation/part.js';
import {parseAddress} from '../transcript/address.js';
import type {Item} from '../transcript/item.js';
import {readOutline} from '../transcript/outline.js';
import {Pages} from '../transcript/pages.js';
import {summarize} from '../transcript/summarize.js';
import {shownPrompts, shownTranscript, type ShownItems} from '../transcript/shown-items.js';
import {getTitle, type Summary} from '../transcript/summary.js';

/** The part that the user asked for. `around`, `from` and `until` are addresses, and may name a run. */
export type PartRequest = Pick<Part, 'tail' | 'maxChars'> & {around?: string; from?: string; until?: string; run?: string};

export type ReadingOptions = {
	/** What the history holds of an expired session. */
	prompts?: Array<{text: string; timestamp: number}>;
	redact?: Redact;
	thinking?: boolean;
	rewound?: boolean;
	/** Shortens huge messages, as the reader does. */
	isAbridged?: boolean;
};

export type OpenTranscript = {
	/** What the heading describes: the session, or the run in a session's shape. It is redacted if the rest is. */
	subject: Session;
	run?: {id: string; agent?: string};
	shown: ShownItems;
	part: Part;
	/** The id of the run that a call started. */
	runOf: (item: Item) => string | undefined;
};

const listedRuns = 20;
const longTitle = 190;

export function openTranscript(session: Session, request: PartRequest, options: ReadingOptions): OpenTranscript {
	const {prompts = [], redact = data => data, thinking = false, rewound = false, isAbridged} = options;
	const {part: requested, run: wantedRun} = parsePartRequest(request);
	const subject = wantedRun === undefined ? session : runAsSession(session, wantedRun);
	const {path: file} = subject;
	const part = file === undefined ? requested : resolvePromptNumber(requested, file, subject, wantedRun);
	const prepare = (entry: Entry) => isAbridged ? abridge(redact(entry)) : redact(entry);
	const shown = file === undefined
		? shownPrompts(redact(prompts))
		: shownTranscript(file, {summary: subject, abridge: prepare, thinking, rewound, wanted: part.around});
	const start = part.around ?? part.from ?? part.until;
	if (start !== undefined && start >= shown.end) {
		throw new UserError(`This session has no message at ${start}.`, 'Give an `at` that a search reported for this session.', exitCodes.nothingFound);
	}

	return {
		subject: options.redact ? redactSession(subject, redact) : subject,
		run: wantedRun === undefined ? undefined : {id: runId(file!), agent: redact(subject.agent)},
		shown,
		part,
		runOf(item) {
			const run = file !== undefined && item.kind === 'call' && startsRun(item) ? findRun(file, item.callId, item.result?.agentId) : undefined;
			return run === undefined ? undefined : runId(run);
		},
	};
}

/** A long title was cut, perhaps inside a secret that can no longer be recognised, so it loses its last word. */
export function redactSession(session: Session, redact: Redact): Session {
	const {title} = session;
	return redact({...session, title: title.length < longTitle ? title : title.replace(/(?<=\s)[!-~]*…?$/, '…')});
}

function parsePartRequest({tail, maxChars, run, ...addresses}: PartRequest): {part: Part; run?: string} {
	const [given, ...others] = Object.entries(addresses).filter(([, text]) => text !== undefined);
	if (others.length > 0 || (given && tail !== undefined)) {
		throw new UserError('Only one of around, from, until and tail can be given.', 'Choose one, and limit its size in characters if you wish.');
	}

	if (!given) {
		return {part: {tail, maxChars}, run};
	}

	const [name, text] = given;
	const address = parseAddress(text.trim());
	if (!address) {
		throw new UserError(`“${text}” is not the address of a message.`, 'Give an `at` as a search reports it, such as 48213 or a785d74044a2ec777:912.');
	}

	if (run !== undefined && address.run?.startsWith(run.replace(/^agent-/, '')) === false) {
		throw new UserError(`The message at ${text} is not in the run ${run}.`, 'An address names its own run, so leave the run out.');
	}

	return {part: {[name]: address.start, maxChars}, run: address.run ?? run};
}

/** A number that is no message's address is taken for a prompt's number in the outline, so `--from 31` starts at the 31st prompt. */
function resolvePromptNumber(part: Part, file: string, summary: Summary, run: string | undefined): Part {
	const name = (['around', 'from', 'until'] as const).find(name => part[name] !== undefined);
	if (name === undefined || isAddress(file, part[name]!)) {
		return part;
	}

	const prompts = readOutline(file, summary, run).filter(({number}) => number !== undefined);
	const prompt = prompts[part[name]! - 1];
	if (!prompt) {
		const advice = `Give an \`at\` that a search reported for it, or a prompt’s number. It has ${plural(prompts.length, 'prompt')}.`;
		throw new UserError(`This session has no message at ${part[name]}.`, advice, exitCodes.nothingFound);
	}

	return {...part, [name]: prompt.key};
}

/** Whether a line, a record or an entry starts at this offset. A file that cannot be read is reported later, when it is printed. */
function isAddress(file: string, offset: number): boolean {
	const pages = new Pages(file);
	const [entry] = pages.before(offset + 1);
	if (offset === 0 || pages.problem !== undefined || entry?.key === offset) {
		return true;
	}

	// A line may hold several records, so each is asked where it starts.
	return offset < pages.size && withFile(file, (descriptor, size) => {
		const start = lineStart(descriptor, offset);
		const [line] = readTranscriptLines(descriptor, start, size);
		return start === offset || line!.records.some(record => record.start === offset);
	});
}

/** Finds a run by its id or the start of it, and gives it the shape of a session. */
function runAsSession(session: Session, reference: string): Session {
	const id = reference.replace(/^agent-/, '');
	const runs = session.path === undefined ? [] : listRuns(session.path);
	const exact = session.path === undefined ? undefined : findRun(session.path, '', id);
	const [file, ...others] = exact === undefined ? runs.filter(run => runId(run).startsWith(id)) : [exact];
	const summary = file === undefined || others.length > 0 ? undefined : summarize(file);
	// Older releases kept the runs of every session in one folder.
	if (file === undefined || !summary || (!runs.includes(file) && summary.recordedId !== path.basename(session.path!, '.jsonl'))) {
		const choices = runs.slice(0, listedRuns).map(run => `  ${runId(run)}  ${readRunDetails(run).agent ?? ''}`);
		const problem = others.length > 0 ? `“${reference}” fits ${others.length + 1} runs.` : `This session has no run “${reference}”.`;
		const advice = runs.length === 0 ? 'No run of a subagent is kept with it.' : ['Its runs are:', ...choices].join('\n');
		throw new UserError(problem, advice, exitCodes.nothingFound);
	}

	const {agent = summary.agent, description} = readRunDetails(file);
	const {id: sessionId, claudeDir, isKept, cwd, project, kind} = session;
	return {
		id: sessionId, claudeDir, isKept, cwd, project, kind, ...summary, path: file, isPartial: false, agent, title: description ?? getTitle(summary),
	};
}
