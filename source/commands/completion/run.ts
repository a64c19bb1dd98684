import {exitCodes} from '../../basics/errors.js';
import {flagValue, usageError, type Invocation} from '../command.js';
import {printText} from '../output.js';
import {suggestCompletions} from './suggest.js';
import {formatCandidates} from './format-candidates.js';
import {scripts, type Shell} from './scripts.js';
import {readTypedLine} from './typed-line.js';

export async function run(invocation: Invocation): Promise<number> {
	const shell = invocation.words.join(' ');
	if (!isShell(shell)) {
		throw usageError(invocation, `Say which shell: ${Object.keys(scripts).join(', ')}.`);
	}

	const line = flagValue(invocation, 'line');
	const answer = line === undefined ? [scripts[shell].trimEnd()] : await complete(invocation, shell, line);
	await printText(answer.map(text => `${text}\n`));
	return exitCodes.done;
}

async function complete(invocation: Invocation, shell: Shell, line: string): Promise<string[]> {
	const typed = readTypedLine(line);
	const {parsed, candidates = [], completes} = suggestCompletions(typed, invocation.table);
	if (completes === 'directory' || completes === 'file') {
		return [completes];
	}

	if (completes) {
		const {listNames} = await import('./names.js');
		candidates.push(...await listNames(completes, parsed, typed.current));
	}

	return ['words', ...formatCandidates(shell, candidates, line, flagValue(invocation, 'word') ?? '')];
}

function isShell(name: string): name is Shell {
	return Object.hasOwn(scripts, name);
}
