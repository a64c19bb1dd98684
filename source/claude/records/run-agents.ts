// Older releases wrote no `.meta.json` beside a subagent's run, so only the call that started it names the agent.
import path from 'node:path';
import {isSystemError} from '../../basics/errors.js';
import {statIfExists} from '../../basics/files.js';
import {asObject, asText} from '../../basics/json.js';
import {isSessionId, runId} from '../layout.js';
import {CallTracker} from './call-tracker.js';
import {skim} from './skim.js';
import {toBlocks} from './tool-blocks.js';

type RunName = {agent?: string; description?: string};

// A session's runs are indexed one after another, so its transcript is read once for them all.
let lastParent: {key: string; names: Map<string, RunName>} | undefined;

/** The agent and description of a run, from the call that started it. `sessionId` finds the parent of an old run that lies beside the sessions. */
export function namedByParent(run: string, sessionId: string | undefined): RunName {
	const folder = /^(.*)[\\/]subagents[\\/]/s.exec(run)?.[1];
	const beside = sessionId !== undefined && isSessionId(sessionId) ? path.join(path.dirname(run), sessionId) : undefined;
	const parent = [folder, beside].filter(name => name !== undefined).map(name => `${name}.jsonl`).find(file => statIfExists(file));
	if (parent === undefined) {
		return {};
	}

	const key = `${statIfExists(parent)?.size} ${parent}`;
	try {
		lastParent = lastParent?.key === key ? lastParent : {key, names: readRunNames(parent)};
		return lastParent.names.get(runId(run)) ?? {};
	} catch (error) {
		// An unreadable parent is reported when the parent itself is indexed.
		if (isSystemError(error)) {
			return {};
		}

		throw error;
	}
}

function readRunNames(parent: string): Map<string, RunName> {
	const tracker = new CallTracker<{callId: string; name: RunName}, {callId: string; run: string}>();
	const names = new Map<string, RunName>();
	// The opening quote is left out because a search for text that begins with a capital is many times quicker.
	const mayMatter = (line: string) => line.includes('Task"') || line.includes('Agent"') || line.includes('agentId"');
	for (const {value: record} of skim(parent, mayMatter)) {
		const blocks = toBlocks(asObject(record.message).content);
		const pairs = blocks.filter(({name}) => name === 'Task' || name === 'Agent').map(({id, input}) => {
			const {subagent_type: agent, description} = asObject(input);
			return tracker.addCall({callId: String(id), name: {agent: asText(agent) ?? 'general-purpose', description: asText(description)}});
		});

		// The call's result names the run, and so do its progress records while it is still going.
		const run = asText(asObject(record.toolUseResult).agentId ?? asObject(record.data).agentId);
		if (run !== undefined && !names.has(run)) {
			pairs.push(tracker.addResult({callId: String(blocks[0]?.tool_use_id ?? record.parentToolUseID), run}));
		}

		for (const {call, result} of pairs.filter(pair => pair !== undefined)) {
			names.set(result.run, call.name);
		}
	}

	return names;
}
