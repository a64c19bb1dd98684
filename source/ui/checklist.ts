import process from 'node:process';
import {readConfig} from '../basics/config.js';
import type {ChecklistItem} from '../render/restore.js';
import {paletteFor} from '../render/text.js';
import {mount} from './ink/mount.js';
import {withTerminal} from './terminal/terminal.js';

/** The picker's checklist by itself. Gives the keys of the selected items, or nothing if the user cancels. */
export async function chooseFromChecklist(title: string, items: ChecklistItem[]): Promise<string[] | undefined> {
	const options = {keys: readConfig().keys, palette: paletteFor(process.stdout), profiles: [], ask: askNobody, passedOn: [], isDemo: false};
	let chosen: string[] | undefined;
	const onAnswer = (keys: string[]) => {
		chosen = keys;
	};

	await withTerminal(async terminal => mount({view: 'checklist', title, items, onAnswer}, {...options, terminal}));
	return chosen;
}

async function askNobody(): Promise<never> {
	throw new Error('A checklist has no engine to ask.');
}
