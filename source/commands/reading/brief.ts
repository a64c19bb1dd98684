// `show <session> --brief`.
import {exitCodes} from '../../basics/errors.js';
import {readBrief, type BriefOptions} from '../../engine/brief.js';
import {describeSessions} from '../../fleet/status/fleet.js';
import type {FleetSession} from '../../fleet/types.js';
import {loadRedact} from '../../redaction/redact.js';
import {sessionFactLines} from '../../render/conversation/session-facts.js';
import {briefJson} from '../../render/json/brief.js';
import {widestPage} from '../../render/memory/page.js';
import {briefMarkdown, briefRows} from '../../render/sessions/brief.js';
import {truncate} from '../../render/text/layout.js';
import {line, printable, span, styles} from '../../render/text/line.js';
import {usageError, type Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {printJson, printLines, printText} from '../output.js';
import {withWorkspace} from '../with-workspace.js';
import {SecretWatch, outputRenderOptions} from './output.js';

const partFlags = ['around', 'from', 'until', 'tail', 'run', 'max-chars', 'tools', 'thinking', 'rewound'];

export async function printBrief(invocation: Invocation, format: string): Promise<number> {
	const clash = partFlags.find(name => invocation.flags.has(name));
	if (clash !== undefined) {
		throw usageError({...invocation, words: []}, `--brief is a page about the whole session, so it does not go with --${clash}.`);
	}

	const {session, options, watch} = await loadForBrief(invocation);
	const brief = await readBrief(session, options);
	const now = Date.now();
	if (format === 'json') {
		await printJson([briefJson(brief)]);
	} else if (format === 'markdown') {
		await printText([`${printable(briefMarkdown(brief, now))}\n`]);
	} else {
		const renderOptions = outputRenderOptions(session);
		const width = Math.min(renderOptions.width, widestPage);
		const rows = briefRows(brief, {...renderOptions, width: Number.isFinite(renderOptions.width) ? width : renderOptions.width});
		const facts = sessionFactLines(brief.session, width, now);
		await printLines([truncate(line(span(brief.session.title, styles.strong)), width), ...facts, [], ...rows.map(row => row.line)]);
	}

	watch.see(format === 'json' ? briefJson(brief) : briefMarkdown(brief, now));
	watch.report();
	return exitCodes.done;
}

/** The session that the arguments name, with what `show --brief` and `handoff` both need to read it. */
export async function loadForBrief(invocation: Invocation): Promise<{session: FleetSession; options: BriefOptions; watch: SecretWatch}> {
	const {profiles, flags, words} = invocation;
	const [found, redact] = await Promise.all([findSession(invocation, words.join(' '), {acceptsPath: true}), loadRedact()]);
	const session = describeSessions(profiles, [found])[0]!;
	const prompts = session.path === undefined ? await withWorkspace(invocation, ({catalog}) => catalog.loadPrompts(session)) : undefined;
	return {session, options: {prompts, redact: flags.has('redact') ? redact : undefined}, watch: new SecretWatch(redact, flags.has('redact'))};
}
