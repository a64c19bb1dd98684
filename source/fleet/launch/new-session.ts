// Starts a new session with a prompt that we wrote and the user has seen. `handoff` and `doctor --fix` both end here.
import {Buffer} from 'node:buffer';
import {UserError} from '../../basics/errors.js';
import {printable} from '../../basics/escapes.js';
import {readConfig} from '../../config/config.js';
import type {Profile} from '../../config/profile.js';
import {system} from '../../platform/current.js';
import {claudeProgram, environmentFor} from './claude-program.js';
import type {Launch} from './launch.js';

/** A session that is about to start. `purpose` heads the preview, as in “Fix 3 findings”. */
export type Draft = {purpose: string; prompt: string; cwd: string; claudeDir: string};

/** The draft with what the user saved in their editor, in the form in which it is both shown and sent. */
export function withEditedPrompt(draft: Draft, text: string): Draft {
	return {...draft, prompt: printable(text).trim()};
}

/** Throws if the prompt cannot be sent as it is. The user can then edit it again. */
export function planNewSession(profiles: Profile[], {prompt, cwd, claudeDir}: Draft, passedOn: string[]): Launch {
	if (prompt === '') {
		throw new UserError('The prompt is empty.', 'Edit it, or cancel.');
	}

	if (Buffer.byteLength(prompt) > system.argumentLimitBytes) {
		throw new UserError(`The prompt is over ${system.argumentLimitBytes / 1000} kB.`, 'Shorten it, or put the long part in a file and name that.');
	}

	// Even after `--`, a single word such as `doctor` would run that command of Claude Code's. With a space, it is a prompt.
	const argument = /\s/.test(prompt) ? prompt : `${prompt} `;
	return {
		program: claudeProgram(claudeDir),
		args: [...readConfig().claudeArguments, ...passedOn, '--', argument],
		cwd,
		environment: environmentFor(claudeDir, profiles.find(profile => profile.claudeDir === claudeDir)?.spelling),
		replayed: [],
		withheld: [],
		isLaunchKnown: true,
	};
}
