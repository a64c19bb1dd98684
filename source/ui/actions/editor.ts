import path from 'node:path';
import process from 'node:process';
import {UserError} from '../../basics/errors.js';
import type {App} from '../app.js';

// These editors take `+12` to mean line 12. Others would open a file of that name.
const editorsWithLineFlag = /^(?:[gn]?vim?|nano|pico|emacs(?:client)?|micro|kak|hx|joe)$/;

export async function edit(app: App, file: {path: string; line?: number} | undefined): Promise<void> {
	if (!file) {
		throw new UserError('There is no file to edit here.', '');
	}

	const editor = [process.env.VISUAL, process.env.EDITOR].find(Boolean) ?? 'vi';
	const place = file.line !== undefined && editorsWithLineFlag.test(path.basename(editor.split(' ')[0]!)) ? [`+${file.line}`] : [];
	const {execa} = await import('execa');
	// $EDITOR may be a command with flags, such as `code --wait`, so a shell runs it, as in git. The path stays a separate argument.
	const {exitCode} = await app.host.terminal.lend(async () =>
		execa('/bin/sh', ['-c', `${editor} "$@"`, 'sh', ...place, file.path], {stdio: 'inherit', reject: false}));
	await app.host.ask('forgetMemory');
	await app.refresh();
	if (exitCode !== 0) {
		throw new UserError(exitCode === 127 ? `The editor “${editor}” was not found.` : `The editor “${editor}” failed.`, 'Set $EDITOR to the one you use.');
	}
}
