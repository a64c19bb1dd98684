import {exitCodes} from '../../basics/errors.js';
import type {Session} from '../../catalog/session.js';
import {openTranscript, type PartRequest, type OpenTranscript} from '../../engine/reading.js';
import {shellWords} from '../../platform/shell.js';
import {loadRedact} from '../../redaction/redact.js';
import {asJson} from '../../render/json/conversation.js';
import {asMarkdown} from '../../render/conversation/as-markdown.js';
import {asPlainText} from '../../render/conversation/as-text.js';
import {printPart, type Format, type Part} from '../../render/conversation/part.js';
import {resumeProblems} from '../../render/conversation/resume-problems.js';
import {plainText} from '../../render/text/line.js';
import {formatAddress} from '../../transcript/address.js';
import type {Item} from '../../transcript/item.js';
import {findSession, isTranscriptPath} from '../find-session.js';
import {withWorkspace} from '../with-workspace.js';
import {flagCount, flagValue, usageError, type Invocation} from '../command.js';
import {note, printJson, printLines, printText, warn} from '../output.js';
import {SecretWatch, outputRenderOptions} from './output.js';

// The command in a “left out” mark repeats these switches, so that it prints the rest in the same way.
const repeatedSwitches = ['json', 'tools', 'thinking', 'rewound', 'redact'];

export async function run(invocation: Invocation): Promise<number> {
	const {words, flags} = invocation;
	const format = flagValue(invocation, 'format') ?? (flags.has('json') ? 'json' : 'text');
	if (flags.has('json') && format !== 'json') {
		throw usageError(invocation, `--json and --format ${format} ask for different things.`);
	}

	if (flags.has('brief')) {
		const {printBrief} = await import('./brief.js');
		return printBrief(invocation, format);
	}

	const request = readPartRequest(invocation);
	const reference = words.join(' ');
	const [session, redact] = await Promise.all([findSession(invocation, reference, {acceptsPath: true}), loadRedact()]);
	const reading = openTranscript(session, request, {
		prompts: session.path === undefined ? await rememberedPrompts(invocation, session) : undefined,
		redact: flags.has('redact') ? redact : undefined,
		thinking: flags.has('thinking'),
		rewound: flags.has('rewound') || format === 'json',
		isAbridged: format === 'text',
	});
	const {subject, shown, part, run, runOf} = reading;
	const command = (more: string[]) => commandLine(invocation, isTranscriptPath(reference) ? reference : session.id, more);
	const howToGet = (wanted: Part) => command(flagsFor(wanted, reading));
	const runNote = (item: Item) => {
		const id = runOf(item);
		return id === undefined ? undefined : `Its run: ${command(['--run', id])}`;
	};

	const watch = new SecretWatch(redact, flags.has('redact'));
	async function * printWatched<Output>(format: Format<Output>, printed: (output: Output) => unknown = output => output): AsyncGenerator<Output> {
		for await (const output of printPart({shown, format, part, showsTools: flags.has('tools'), howToGet})) {
			watch.see(printed(output));
			yield output;
		}
	}

	if (format === 'json') {
		await printJson(flattened(printWatched(asJson(run?.id, runOf))));
	} else if (format === 'markdown') {
		await printText(printWatched(asMarkdown(subject, run?.agent, runNote)));
	} else {
		const text = asPlainText(subject, {...outputRenderOptions(subject), agent: run?.agent}, runNote);
		await printLines(flattened(printWatched(text, lines => lines.map(row => plainText(row)))));
	}

	for (const {text} of run ? [] : resumeProblems(subject)) {
		warn(`${text}.`);
	}

	watch.report();
	return exitCodes.done;
}

function readPartRequest(invocation: Invocation): PartRequest {
	const [around, from, until, run] = ['around', 'from', 'until', 'run'].map(name => flagValue(invocation, name));
	return {around, from, until, run, tail: flagCount(invocation, 'tail'), maxChars: flagCount(invocation, 'max-chars')};
}

async function rememberedPrompts(invocation: Invocation, session: Session) {
	note('This session has expired: its transcript is gone. Only what you typed is left, from Claude Code’s history.');
	return withWorkspace(invocation, ({catalog}) => catalog.loadPrompts(session));
}

function commandLine({flags, isDemo}: Invocation, reference: string, more: string[]): string {
	const valued = ['format', 'claude-dir'].flatMap(name => flags.get(name)?.flatMap(value => [`--${name}`, value]) ?? []);
	const switches = [...repeatedSwitches.filter(name => flags.has(name)), ...isDemo ? ['demo'] : []].map(name => `--${name}`);
	return shellWords(['ccmuster', 'show', reference, ...more, ...switches, ...valued]);
}

function flagsFor({maxChars, ...starts}: Part, {run}: OpenTranscript): string[] {
	const addresses = Object.entries(starts).flatMap(([name, start]) => [`--${name}`, formatAddress({run: run?.id, start})]);
	return maxChars === undefined ? addresses : [...addresses, '--max-chars', String(maxChars)];
}

async function * flattened<Value>(lists: AsyncIterable<Value[]>): AsyncGenerator<Value> {
	for await (const list of lists) {
		yield * list;
	}
}
