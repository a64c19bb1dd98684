import {UserError} from '../../basics/errors.js';
import {readMarkdown} from '../../claude/memory/markdown.js';
import {runEditor} from '../../platform/editor.js';
import type {App} from '../app.js';

export async function openInEditor(app: App, file: {path: string; line?: number} | undefined): Promise<void> {
	if (!file) {
		throw new UserError('There is no file to edit here.', '');
	}

	const before = readMarkdown(file.path).text;
	try {
		await app.host.terminal.lend(async () => runEditor(file));
	} finally {
		await app.host.ask('forgetMemory');
		await app.refresh();
	}

	if (readMarkdown(file.path).text !== before) {
		await offerIndexLine(app, file.path);
	}
}

/** An agent starts with a note's line in MEMORY.md, and may never open the note. So a correction of the note alone may never reach it. */
async function offerIndexLine(app: App, note: string): Promise<void> {
	const detail = await app.host.ask('detail', {kind: 'file', path: note});
	const [indexLine] = detail.kind === 'file' ? detail.file.indexLines ?? [] : [];
	if (indexLine) {
		await app.open({
			view: 'choice',
			title: 'Is its line in MEMORY.md still right?',
			text: `The agent starts with only this line: ${indexLine.text.slice(0, 400)}`,
			options: [
				{label: 'Yes, leave it'},
				{label: 'No, edit that line', run: async () => openInEditor(app, {path: indexLine.path, line: indexLine.number})},
			],
		});
	}
}
