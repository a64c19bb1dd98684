import {readRunDetails} from '../../claude/layout.js';
import {findRun} from '../../claude/records/side-files.js';
import {getRunRequest, startsRun} from '../../claude/records/tools.js';
import type {Item} from '../../transcript/item.js';

export type RunReference = {path: string; agent: string; description?: string};

/** The subagent run that a call started, or that a notice reports on. */
export function findItemRun(transcript: string, item: Item): RunReference | undefined {
	const call = item.kind === 'call' && startsRun(item) ? item : undefined;
	const callId = item.kind === 'notice' ? item.callId : call?.callId;
	const path = callId === undefined ? undefined : findRun(transcript, callId, call?.result?.agentId);
	if (path === undefined) {
		return undefined;
	}

	const {agent, description} = readRunDetails(path);
	const requested = call && getRunRequest(call);
	return {path, agent: agent ?? requested?.agent ?? 'Subagent', description: description ?? requested?.description};
}
