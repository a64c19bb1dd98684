import process from 'node:process';
import {readConfig} from '../config/config.js';
import type {RestoreDestination} from '../fleet/restore/destination.js';
import type {ChecklistItem} from '../render/sessions/restore.js';
import {paletteFor} from '../render/text/line.js';
import {mount} from './ink/mount.js';
import {withTerminal} from './terminal/terminal.js';
import type {ChecklistAnswer} from './views/checklist.js';

/** The picker's checklist by itself. Gives nothing if the user cancels. */
export async function chooseFromChecklist(items: ChecklistItem[], destination: RestoreDestination | undefined): Promise<ChecklistAnswer | undefined> {
	const options = {keys: readConfig().keys, palette: paletteFor(process.stdout), profiles: [], ask: rejectEngineCall, passedOn: [], isDemo: false};
	let chosen: ChecklistAnswer | undefined;
	const onAnswer = (answer: ChecklistAnswer) => {
		chosen = answer;
	};

	await withTerminal(async terminal => mount({view: 'checklist', items, destination, onAnswer}, {...options, terminal}));
	return chosen;
}

async function rejectEngineCall(): Promise<never> {
	throw new Error('A checklist has no engine to ask.');
}
