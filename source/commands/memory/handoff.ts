import {exitCodes} from '../../basics/errors.js';
import {resolveTypedPath} from '../../basics/paths.js';
import {draftHandoff, writeHandoffPrompt} from '../../engine/brief.js';
import {flagValue, type Invocation} from '../command.js';
import {printText} from '../output.js';
import {loadForBrief} from '../reading/brief.js';
import {previewAndStart} from './start-session.js';

export async function run(invocation: Invocation): Promise<number> {
	const {session, options, watch} = await loadForBrief(invocation);
	const cwd = flagValue(invocation, 'cwd');
	const handoff = {...options, at: flagValue(invocation, 'at'), cwd: cwd && resolveTypedPath(cwd)};
	if (invocation.flags.has('print')) {
		const prompt = await writeHandoffPrompt(session, handoff);
		await printText([`${prompt}\n`]);
		watch.see(prompt);
		watch.report();
		return exitCodes.done;
	}

	return previewAndStart(invocation, await draftHandoff(session, handoff));
}
