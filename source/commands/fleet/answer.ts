import {exitCodes} from '../../basics/errors.js';
import {line, type Line} from '../../render/text/line.js';
import {usageError, type Invocation} from '../command.js';
import {ask, printJson, printLines} from '../output.js';

/** Says what a command did: as a row under `--json`, else in words. */
export async function printOutcome({flags}: Invocation, row: Record<string, unknown>, ...sentences: Array<string | Line | false>): Promise<number> {
	await (flags.has('json') ? printJson([row]) : printLines(sentences.filter(sentence => sentence !== false).map(sentence => line(sentence))));
	return exitCodes.done;
}

export async function confirm(question: string): Promise<boolean> {
	return /^y(?:es)?$/i.test(await ask(`${question} [y/N]`));
}

/** The first word, which must be one of the command's subcommands. */
export function getSubcommand(invocation: Invocation): string {
	const names = Object.keys(invocation.command.subcommands ?? {});
	const [word = ''] = invocation.words;
	if (!names.includes(word)) {
		throw usageError(invocation, `${invocation.command.name} takes one of: ${names.join(', ')}.`);
	}

	return word;
}
