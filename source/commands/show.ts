import process from 'node:process';
import {exitCodes} from '../basics/errors.js';
import type {Session} from '../catalog/session.js';
import {abridge} from '../render/conversation/abridge.js';
import {asJson} from '../render/conversation/as-json.js';
import {asMarkdown} from '../render/conversation/as-markdown.js';
import {asText} from '../render/conversation/as-text.js';
import {paletteFor} from '../render/text.js';
import type {Item} from '../transcript/item.js';
import {promptItems, shownItems} from '../transcript/shown.js';
import {withCatalog} from './catalog.js';
import {flagValue, usageError, type Invocation} from './command.js';
import {findSession} from './find-session.js';
import {note, outputWidth, printJson, printLines, printText} from './output.js';

export async function run(invocation: Invocation): Promise<number> {
	const {words, flags} = invocation;
	const format = flagValue(invocation, 'format') ?? (flags.has('json') ? 'json' : 'text');
	if (flags.has('json') && format !== 'json') {
		throw usageError(invocation, `--json and --format ${format} ask for different things.`);
	}

	const session = await findSession(invocation, words.join(' '));
	const tools = flags.has('tools');
	const items = session.path === undefined
		? await rememberedPrompts(invocation, session)
		: shownItems(session.path, {summary: session, tools, thinking: flags.has('thinking'), rewound: format === 'json', abridge: format === 'text' ? abridge : undefined});
	if (format === 'json') {
		await printJson(asJson(items, tools));
	} else if (format === 'markdown') {
		await printText(asMarkdown(session, items, tools));
	} else {
		// Nothing is wrapped in a pipe, so that grep finds a phrase whole.
		const width = process.stdout.isTTY ? outputWidth() : Number.POSITIVE_INFINITY;
		await printLines(asText(session, items, {width, hasColour: paletteFor(process.stdout) === 'colour', now: Date.now(), cwd: session.cwd}, tools));
	}

	return exitCodes.done;
}

async function rememberedPrompts(invocation: Invocation, session: Session): Promise<Item[]> {
	note('This session has expired: its transcript is gone. Only what you typed is left, from Claude Code’s history.');
	return promptItems(await withCatalog(invocation, catalog => catalog.promptsOf(session)));
}
