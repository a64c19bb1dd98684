// Runs the user's editor on the terminal, which the caller must have given up.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {UserError} from '../basics/errors.js';
import {readText} from '../basics/files.js';
import {system} from './current.js';

// These editors take `+12` to mean line 12. Others would open a file of that name.
const editorsWithLineFlag = /^(?:[gn]?vim?|nano|pico|emacs(?:client)?|micro|kak|hx|joe)$/;

export async function runEditor(file: {path: string; line?: number}): Promise<void> {
	const editor = [process.env.VISUAL, process.env.EDITOR].find(Boolean) ?? system.defaultEditor;
	const lineFlag = file.line !== undefined && editorsWithLineFlag.test(path.basename(editor.split(' ')[0]!)) ? [`+${file.line}`] : [];
	const {execa} = await import('execa');
	const options = {stdio: 'inherit', windowsHide: false, reject: false} as const;
	// $EDITOR may be a command with flags, such as `code --wait`, so a shell runs it, as in git. The path is passed apart from it, so it stays text.
	const {exitCode} = system.isUnix
		? await execa('/bin/sh', ['-c', `${editor} "$@"`, 'sh', ...lineFlag, file.path], options)
		: await execa([editor, ...lineFlag, '"%CCMUSTER_FILE%"'].join(' '), {...options, shell: true, env: {CCMUSTER_FILE: file.path}});
	if (exitCode !== 0) {
		throw new UserError(exitCode === 127 ? `The editor “${editor}” was not found.` : `The editor “${editor}” failed.`, 'Set $EDITOR to the one you use.');
	}
}

/** Lets the user change a text, in a temporary file that only they can read. */
export async function editText(text: string): Promise<string> {
	const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ccmuster-'));
	const file = path.join(folder, 'prompt.md');
	try {
		fs.writeFileSync(file, `${text}\n`);
		await runEditor({path: file});
		return readText(file);
	} finally {
		fs.rmSync(folder, {recursive: true, force: true});
	}
}
