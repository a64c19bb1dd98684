// Shows the prompt of a new session, lets the user change it, and hands the terminal to Claude Code.
import process from 'node:process';
import {UserError, exitCodes} from '../../basics/errors.js';
import {claudeProgram, findClaude} from '../../fleet/launch/claude-program.js';
import {shellCommand} from '../../fleet/launch/launch.js';
import {planNewSession, withEditedPrompt, type Draft} from '../../fleet/launch/new-session.js';
import {runClaude} from '../../fleet/launch/run-claude.js';
import {editText} from '../../platform/editor.js';
import {widestPage} from '../../render/memory/page.js';
import {
	draftHeading, holdsSecret, promptLines, secretWarning,
} from '../../render/prompts/preview.js';
import {line} from '../../render/text/line.js';
import type {Invocation} from '../command.js';
import {warnBeforeCleanUp} from '../keeping/clean-up-warning.js';
import {
	ask, canAsk, note, printLines, warn,
} from '../output.js';

export async function previewAndStart(invocation: Invocation, draft: Draft): Promise<number> {
	if (invocation.flags.has('yes')) {
		if (await holdsSecret(draft)) {
			warn(secretWarning);
		}

		return startSession(invocation, draft);
	}

	if (!canAsk()) {
		throw new UserError('There is no terminal at which to show you the prompt first.', '--print prints it, and --yes sends it as it is.');
	}

	// Found out here, a missing `claude` does not cost the user their edits.
	if (!invocation.isDemo) {
		findClaude(claudeProgram(draft.claudeDir));
	}

	return startSession(invocation, await askToSend(invocation, draft));
}

export async function startSession(invocation: Invocation, draft: Draft): Promise<number> {
	const {profiles, passedOn, isDemo} = invocation;
	const launch = planNewSession(profiles, draft, passedOn);
	if (isDemo) {
		note('In the demo nothing is launched. This would run:');
		await printLines([line(shellCommand({...launch, args: launch.args.with(-1, 'PROMPT')}))]);
		return exitCodes.done;
	}

	await warnBeforeCleanUp(invocation, [{claudeDir: draft.claudeDir, cwd: launch.cwd}]);
	const {exitCode} = await runClaude(launch);
	return exitCode;
}

/** Only a typed `y` sends, so that an Enter which was pressed while the prompt was being made cannot. */
async function askToSend({profiles, passedOn}: Invocation, first: Draft): Promise<Draft> {
	let draft = first;
	await showDraft(draft);
	for (;;) {
		const answer = await ask('Send it? [y]es, [e]dit it first, [n]o:');
		if (/^(?:no?|q(?:uit)?)$/i.test(answer)) {
			throw new UserError('Nothing was sent.', '', exitCodes.cancelled);
		}

		try {
			if (/^y(?:es)?$/i.test(answer)) {
				planNewSession(profiles, draft, passedOn);
				return draft;
			}

			if (/^e(?:dit)?$/i.test(answer)) {
				draft = withEditedPrompt(draft, await editText(draft.prompt));
				await showDraft(draft);
			}
		} catch (error) {
			if (!(error instanceof UserError)) {
				throw error;
			}

			warn(`${error.message} ${error.hint}`);
		}
	}
}

async function showDraft(draft: Draft): Promise<void> {
	const width = Math.min((process.stderr.columns || widestPage) - 1, widestPage);
	note('', ...promptLines(draft, width), '', ...draftHeading(draft, await holdsSecret(draft), width));
}
