// The reader's export: a session as redacted Markdown, in a new file that is whole or absent.
import fs from 'node:fs';
import path from 'node:path';
import {setImmediate as yieldToEvents} from 'node:timers/promises';
import {UserError, describeError, isMissing, isSystemError} from '../basics/errors.js';
import {statIfExists} from '../basics/files.js';
import {isNameTaken, writeNewFile} from '../basics/safe-writes.js';
import {formatPath} from '../basics/wording.js';
import type {Session} from '../catalog/session.js';
import {loadRedact} from '../redaction/redact.js';
import {asMarkdown} from '../render/conversation/as-markdown.js';
import {printPart, type Part} from '../render/conversation/part.js';
import {shortId} from '../render/text/format.js';
import {formatAddress} from '../transcript/address.js';
import {openTranscript, type OpenTranscript, type ReadingOptions} from './reading.js';

/** How much to export. With nothing set, it is what `show` prints by default. */
export type ExportExtent = {tools?: boolean; thinking?: boolean; from?: number};

export type ExportRequest = ExportExtent & {
	/** The absolute path of a new file, or of a folder in which to name one after the title. */
	destination: string;
	run?: string;
};

type ExportOptions = ExportRequest & Pick<ReadingOptions, 'prompts'> & {onProgress?: (share: number) => void};

export type ExportedFile = {path: string; bytes: number};

const maxNameLength = 50;
const progressIntervalMs = 200;

export async function exportMarkdown(session: Session, options: ExportOptions): Promise<ExportedFile> {
	const {destination, run, from, prompts, thinking} = options;
	const transcript = openTranscript(session, {run, from: from?.toString()}, {prompts, thinking, redact: await loadRedact()});
	// The destination is checked first, so that a typing mistake is reported before the wait and not after it.
	const file = await explainWriteError(destination, () => chooseFile(destination, transcript.subject));
	// Quitting the picker kills this process. Nothing is written until the end, so that leaves no temporary file in the user's folder.
	const chunks = await renderMarkdown(transcript, options);
	await explainWriteError(file, async () => writeNewFile(file, [Buffer.concat(chunks)]));
	return {path: file, bytes: chunks.reduce((sum, {length}) => sum + length, 0)};
}

async function renderMarkdown({subject, shown, part, run}: OpenTranscript, {tools = false, from = 0, onProgress}: ExportOptions): Promise<Buffer[]> {
	const markdown = asMarkdown(subject, run?.agent, () => undefined);
	const howToGet = (wanted: Part) => {
		const flags = Object.entries(wanted).flatMap(([name, start]) => start === undefined ? [] : `--${name} ${formatAddress({run: run?.id, start})}`);
		return `ccmuster show ${subject.id} ${flags.join(' ')}`;
	};

	let position = from;
	const item: typeof markdown.item = async (item, ...rest) => {
		position = 'start' in item ? item.start : position;
		return markdown.item(item, ...rest);
	};

	const chunks: Buffer[] = [];
	let reportedAt = performance.now();
	for await (const text of printPart({shown, format: {...markdown, item}, part, showsTools: tools, howToGet})) {
		chunks.push(Buffer.from(text));
		if (performance.now() - reportedAt >= progressIntervalMs) {
			onProgress?.(Math.max(0, position - from) / (shown.end - from));
			// Lets the report go out, and the engine answer other calls.
			await yieldToEvents();
			reportedAt = performance.now();
		}
	}

	return chunks;
}

function chooseFile(destination: string, session: Session): string {
	const isFolder = statIfExists(destination)?.isDirectory() === true || destination.endsWith(path.sep);
	fs.accessSync(isFolder ? destination : path.dirname(destination), fs.constants.W_OK);
	if (isFolder) {
		return findFreeName(path.join(destination, fileNameFor(session)));
	}

	if (isNameTaken(destination)) {
		throw new UserError(`${formatPath(destination)} already exists, and an export never replaces a file.`, 'Choose another name.');
	}

	return destination;
}

function fileNameFor({title, id}: Session): string {
	const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu)?.join('-') ?? '';
	return [...words].slice(0, maxNameLength).join('').replace(/-$/, '') || shortId(id);
}

function findFreeName(stem: string): string {
	let file = `${stem}.md`;
	for (let number = 2; isNameTaken(file); number++) {
		file = `${stem}-${number}.md`;
	}

	return file;
}

async function explainWriteError<Result>(destination: string, write: () => Result | Promise<Result>): Promise<Result> {
	try {
		return await write();
	} catch (error) {
		const reason = isMissing(error) ? 'there is no such folder' : describeError(error);
		throw isSystemError(error) ? new UserError(`Cannot write ${formatPath(destination)}: ${reason}.`, 'Choose another place.') : error;
	}
}
