// What Claude Code tells a SessionStart or SessionEnd hook, on stdin and in the environment.
import {asText, parseObject} from '../../basics/json.js';
import {isSessionId} from '../layout.js';
import {isHeadlessEntrypoint} from '../state/pid-files.js';

export type HookEvent = {sessionId: string; pid: number; isHeadless: boolean; isBackground: boolean} & (
	| {type: 'start'; launchDirectory: string; isNew: boolean; pane?: string}
	| {type: 'end'; isDeliberate: boolean}
);

export const hookEventNames = ['SessionStart', 'SessionEnd'];

export function readHookEvent(text: string, environment: NodeJS.ProcessEnv): HookEvent | undefined {
	const input = parseObject(text) ?? {};
	const sessionId = asText(input.session_id) ?? '';
	// The pid comes from a variable, because the hook's parent process is a shell and not Claude Code.
	const pid = Number(environment.CLAUDE_PID);
	if (!isSessionId(sessionId) || !Number.isInteger(pid) || pid < 1) {
		return undefined;
	}

	const run = {
		sessionId,
		pid,
		isHeadless: isHeadlessEntrypoint(environment.CLAUDE_CODE_ENTRYPOINT),
		isBackground: environment.CLAUDE_JOB_DIR !== undefined,
	};
	if (input.hook_event_name === 'SessionStart') {
		// The input's `cwd` follows every Bash `cd`, so it is only a fallback for the launch directory.
		return {
			...run,
			type: 'start',
			launchDirectory: environment.CLAUDE_PROJECT_DIR ?? asText(input.cwd) ?? '/',
			isNew: input.source === 'startup',
			pane: environment.TMUX ? environment.TMUX_PANE : undefined,
		};
	}

	// A signal and a closed terminal are both `other`; every other reason is something that the user did.
	return input.hook_event_name === 'SessionEnd' ? {...run, type: 'end', isDeliberate: (input.reason ?? 'other') !== 'other'} : undefined;
}
