// Exports the transcript in the reader, after asking how much of it and where to.
import path from 'node:path';
import {resolveTypedPath} from '../../basics/paths.js';
import {formatPath} from '../../basics/wording.js';
import {runId} from '../../claude/layout.js';
import type {ExportExtent} from '../../engine/export.js';
import {formatBytes} from '../../render/text/format.js';
import type {Screen} from '../app.js';
import type {ReaderState} from '../reader/state.js';

// The home folder, since the current one is usually a repository, where an export could be committed by accident.
const defaultDestination = `~${path.sep}`;

export async function askToExport(screen: Screen<ReaderState>): Promise<void> {
	const selected = screen.state.pane.selectedItem();
	const extents: Array<[label: string, extent: ExportExtent]> = [
		['The conversation, with one line for each tool call', {}],
		['With the tools’ input and output, and diffs', {tools: true}],
		['With the tools and Claude’s thinking', {tools: true, thinking: true}],
	];
	if (selected && 'start' in selected) {
		extents.push(['The conversation from the selected message on', {from: selected.start}]);
	}

	await screen.app.open({
		view: 'choice',
		title: 'Export how much?',
		text: 'It is saved as Markdown, with secrets masked.',
		options: extents.map(([label, extent]) => ({label, run: async () => askWhere(screen, extent)})),
	});
}

async function askWhere(screen: Screen<ReaderState>, extent: ExportExtent, retry?: {answer: string; problem: string}): Promise<void> {
	await screen.app.open({
		view: 'prompt',
		title: 'Export where?',
		text: retry?.problem ?? 'Give a folder, to name the file after the title, or the name of a new file.',
		verb: 'export',
		initial: retry?.answer ?? defaultDestination,
		async onAnswer(answer) {
			// A huge transcript takes a while, in which keys must still work, so this is not awaited.
			void runExport(screen, extent, answer);
		},
	});
}

async function runExport(screen: Screen<ReaderState>, extent: ExportExtent, answer: string): Promise<void> {
	const {app, state: {session, run}} = screen;
	// `path.resolve` drops a final slash, which tells a folder that is missing from the name of a new file.
	const isFolder = answer.endsWith('/') || answer.endsWith(path.sep);
	app.say('Exporting…');
	try {
		const destination = path.join(resolveTypedPath(answer), isFolder ? path.sep : '');
		const file = await app.host.ask('exportSession', session, {...extent, destination, run: run && runId(run.path)});
		app.say(`Saved ${formatPath(file.path)} (${formatBytes(file.bytes)}). Masking can miss a secret, so read it before you share it.`);
	} catch (error) {
		// A user who has moved on to another screen must not have a dialog take their keys.
		if (app.state.screens.at(-1) !== screen) {
			app.report(error);
			return;
		}

		const {message, hint} = app.recordFailure(error);
		app.set({message: undefined});
		await askWhere(screen, extent, {answer, problem: `${message} ${hint}`});
	}
}
