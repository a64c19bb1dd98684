// Reads where a session stands, and drafts the session that takes over from it. No model is asked.
import {UserError} from '../basics/errors.js';
import {statIfExists} from '../basics/files.js';
import {formatPath} from '../basics/wording.js';
import {readChanges} from '../changes/changes.js';
import {asTitle, headline} from '../claude/records/user-text.js';
import type {Draft} from '../fleet/launch/new-session.js';
import type {FleetSession} from '../fleet/types.js';
import type {Redact} from '../redaction/redact.js';
import {callSubject} from '../render/conversation/tool-call.js';
import {briefPrompt, turnPrompt} from '../render/prompts/handoff.js';
import type {Brief} from '../render/sessions/brief.js';
import {formatAddress} from '../transcript/address.js';
import {itemText} from '../transcript/item.js';
import {findKeyMessages, findTurn} from '../transcript/key-messages.js';
import {readOutline} from '../transcript/outline.js';
import {openTranscript, redactSession} from './reading.js';

export type BriefOptions = {
	/** What the history holds of an expired session. */
	prompts?: Array<{text: string; timestamp: number}>;
	redact?: Redact;
};

type HandoffOptions = BriefOptions & {
	/** The address of a message. Its turn is handed over in place of the brief. */
	at?: string;
	cwd?: string;
};

export async function readBrief(session: FleetSession, options: BriefOptions): Promise<Brief> {
	const {prompts = [], redact} = options;
	const {shown} = openTranscript(session, {}, options);
	const {lastCalls, ...messages} = findKeyMessages(shown, session);
	const {files, commits} = session.path === undefined ? {files: [], commits: []} : await readChanges(session);
	const outline = session.path === undefined
		? prompts.map(({text}, start) => ({text: asTitle(headline(text)), start}))
		: readOutline(session.path, session).filter(row => !row.isRewound).map(({text, at}) => ({text, start: Number(at)}));
	const {goal, lastPrompt} = messages;
	const between = outline.filter(({start}) => start > (goal?.start ?? -1) && start < (lastPrompt?.start ?? 0));
	// An outline's row is cut short, perhaps inside a secret, so with `redact` it is made again from the masked message.
	const masked = ({start}: {start: number}) => ({text: asTitle(headline(itemText(shown.at(start)!))), start});
	const facts = {
		files: files.map(({name, added, removed, isNew}) => ({name, added, removed, isNew})),
		commits: commits.map(({sha, subject}) => ({sha, subject})),
	};
	return {
		session: redact ? {...session, ...redactSession(session, redact)} : session,
		...messages,
		otherPrompts: redact ? between.map(row => masked(row)) : between,
		lastCalls: lastCalls.map(call => ({text: `${call.tool} ${callSubject(call, session.cwd)}`.trim(), start: call.start})),
		...redact ? redact(facts) : facts,
	};
}

export async function writeHandoffPrompt(session: FleetSession, options: HandoffOptions): Promise<string> {
	const {at, redact} = options;
	if (at === undefined) {
		return briefPrompt(await readBrief(session, options));
	}

	const {shown, part, run} = openTranscript(session, {around: at}, options);
	const turn = findTurn(shown, part.around!, run !== undefined);
	const address = formatAddress({run: run?.id, start: turn.prompt?.start ?? part.around!});
	return turnPrompt(redact ? redactSession(session, redact) : session, turn, address);
}

export async function draftHandoff(session: FleetSession, options: HandoffOptions): Promise<Draft> {
	return {
		purpose: `Hand off ${options.at === undefined ? '' : 'one turn of '}“${session.title}”`,
		cwd: chooseDirectory(session, options.cwd),
		claudeDir: session.claudeDir,
		prompt: await writeHandoffPrompt(session, options),
	};
}

/** A worktree or subfolder that has been removed gives way to its project. The preview names the directory. */
function chooseDirectory({cwd, project}: FleetSession, wanted: string | undefined): string {
	const candidates = wanted === undefined ? [cwd, project] : [wanted];
	const directory = candidates.find(candidate => candidate !== undefined && statIfExists(candidate)?.isDirectory());
	if (directory === undefined) {
		const problem = candidates[0] === undefined ? 'This session’s directory is not known.' : `${formatPath(candidates[0])} is not a directory.`;
		throw new UserError(problem, 'Say where the new session should start: `ccmuster handoff --cwd DIR`.');
	}

	return directory;
}
