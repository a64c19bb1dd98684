// What `show` and `changes` have in common: finding the transcript, the look of their text, and minding secrets.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {UserError, exitCodes, isSystemError, describeError} from '../../basics/errors.js';
import {createSession, type Session} from '../../catalog/session.js';
import type {Redact} from '../../redaction/redact.js';
import type {RenderOptions} from '../../render/conversation/render-options.js';
import {paletteFor} from '../../render/text/line.js';
import {summarize} from '../../transcript/summarize.js';
import type {Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {note, outputWidth, warn} from '../output.js';

export function isTranscriptPath(reference: string): boolean {
	return /\.jsonl$/i.test(reference) && (!reference.includes(' ') || reference.includes('/') || fs.existsSync(reference));
}

/** By id, name or the path of its transcript, which may lie anywhere. */
export async function sessionOrFile(invocation: Invocation, reference: string): Promise<Session> {
	if (!isTranscriptPath(reference)) {
		return findSession(invocation, reference);
	}

	const file = path.resolve(reference);
	const {profiles} = invocation;
	const profile = profiles.find(({claudeDir}) => file.startsWith(claudeDir + path.sep)) ?? profiles[0]!;
	try {
		const session = createSession(profile, {path: file, modifiedAt: fs.statSync(file).mtimeMs, isPartial: false}, summarize(file));
		if (session) {
			return session;
		}
	} catch (error) {
		throw isSystemError(error) ? new UserError(`${reference} cannot be read: ${describeError(error)}.`, 'Give the path of a transcript, or a session’s id or name.') : error;
	}

	const hint = 'A transcript is UTF-8, with one of Claude Code’s records on each line, like the files in ~/.claude/projects/.';
	throw new UserError(`${reference} holds no conversation.`, hint, exitCodes.nothingFound);
}

export function outputRenderOptions({cwd}: Session): RenderOptions {
	// Nothing is wrapped in a pipe, so that grep finds a phrase whole.
	const width = process.stdout.isTTY ? outputWidth() : Number.POSITIVE_INFINITY;
	return {width, hasColour: paletteFor(process.stdout) === 'colour', now: Date.now(), cwd};
}

/** Watches what is printed, to have a word about secrets on stderr afterwards. */
export class SecretWatch {
	#hasSecret = false;

	constructor(private readonly redact: Redact, private readonly isRedacted: boolean) {}

	see(printed: unknown): void {
		this.#hasSecret ||= !this.isRedacted && this.redact(printed) !== printed;
	}

	report(): void {
		if (this.isRedacted) {
			note('Redaction is a best effort: read this before you share it.');
		} else if (this.#hasSecret) {
			warn('This output holds what looks like a key, a token or a password. --redact masks those.');
		}
	}
}
