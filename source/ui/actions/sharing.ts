// Takes something out of a transcript: to the clipboard, or to a file.
import {UserError} from '../../basics/errors.js';
import {copyPart, copyWhole} from '../../render/conversation/item-text.js';
import type {Binding, Screen} from '../app.js';
import type {ReaderState} from '../reader/state.js';
import {askToExport} from './export.js';

export const sharingKeys: Array<Binding<ReaderState>> = [
	{
		action: 'copyMessage',
		keys: ['y'],
		description: 'Copy the selected command or code, or else the message',
		hint: 'copy',
		run: async screen => copy(screen, copyPart),
	},
	{action: 'copyWhole', keys: ['Y'], description: 'Copy the whole message, or the call with its output', run: async screen => copy(screen, copyWhole)},
	{
		action: 'export',
		keys: ['x'],
		description: 'Export as Markdown to a new file, with secrets masked',
		hint: 'export',
		run: askToExport,
	},
];

async function copy({app, state: {pane}}: Screen<ReaderState>, take: typeof copyPart): Promise<void> {
	const item = pane.selectedItem();
	const copied = item && take(item);
	if (!copied) {
		throw new UserError('There is nothing to copy here.', '');
	}

	app.say(await app.host.terminal.copy(copied.text, copied.what));
}
