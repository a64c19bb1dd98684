// The reader's export: a session as redacted Markdown, in a file that did not exist before.
import fs from 'node:fs/promises';
import path from 'node:path';
import {UserError, errorCode, isSystemError, describeError} from '../basics/errors.js';
import type {Session} from '../catalog/session.js';
import {loadRedact} from '../redaction/redact.js';
import {asMarkdown} from '../render/conversation/as-markdown.js';
import {printPart, type Part} from '../render/conversation/part.js';
import {shortId} from '../render/text/format.js';
import {formatAddress} from '../transcript/address.js';
import {openTranscript, type ReadingOptions} from './reading.js';

export type ExportOptions = Pick<ReadingOptions, 'prompts'> & {directory: string; run?: string};

const nameLength = 50;

/** Gives the file's path. It is named after the title, and numbered if that name is taken. */
export async function exportMarkdown(session: Session, {directory, run, prompts}: ExportOptions): Promise<string> {
	const reading = openTranscript(session, {run}, {prompts, redact: await loadRedact()});
	const {subject, shown, part} = reading;
	const howToGet = ({around = 0}: Part) => `ccmuster show ${session.id} --around ${formatAddress({run: reading.run?.id, start: around})}`;
	const format = asMarkdown(subject, reading.run?.agent, () => undefined);
	const words = subject.title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu)?.join('-') ?? '';
	const name = [...words].slice(0, nameLength).join('').replace(/-$/, '') || shortId(session.id);
	let created: {file: string; handle: fs.FileHandle} | undefined;
	try {
		created = await createNew(path.resolve(directory, name));
		await fs.writeFile(created.handle, printPart({shown, format, part, showsTools: true, howToGet}));
		return created.file;
	} catch (error) {
		if (created) {
			await fs.rm(created.file, {force: true});
		}

		throw isSystemError(error)
			? new UserError(`Cannot write in ${directory}: ${describeError(error)}.`, `Run \`ccmuster show ${shortId(session.id)} --format markdown --redact > FILE\`.`)
			: error;
	} finally {
		await created?.handle.close();
	}
}

// `wx` fails on anything of that name, a dangling link included. Only the user may read it until they have checked it.
async function createNew(stem: string): Promise<{file: string; handle: fs.FileHandle}> {
	for (let number = 1; ; number++) {
		const file = `${stem}${number === 1 ? '' : `-${number}`}.md`;
		try {
			return {file, handle: await fs.open(file, 'wx', 0o600)};
		} catch (error) {
			if (errorCode(error) !== 'EEXIST') {
				throw error;
			}
		}
	}
}
