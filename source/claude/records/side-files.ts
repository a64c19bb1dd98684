// What a transcript refers to but does not hold: subagent runs and oversized tool output.
import path from 'node:path';
import {readText, statIfExists} from '../../basics/files.js';
import {lineLimitBytes} from '../../jsonl/lines.js';
import {isSessionId, listRuns, readRunDetails, runId, sessionFolder} from '../layout.js';

/** A tool's whole output from `tool-results/`, or nothing if its file is gone or too large. */
export function readSavedOutput(transcript: string, name: string): string | undefined {
	try {
		return readText(path.join(sessionFolder(sessionTranscript(transcript)), 'tool-results', name), lineLimitBytes);
	} catch {
		return undefined;
	}
}

/** Finds the transcript of the run that a call started. A recent run records the call's id. An older one is named only by the result's `agentId`. */
export function findRun(transcript: string, callId: string, agentId: string | undefined): string | undefined {
	const runs = listRuns(sessionTranscript(transcript));
	const beside = agentId !== undefined && isSessionId(agentId) ? path.join(path.dirname(transcript), `agent-${agentId}.jsonl`) : undefined;
	return runs.find(run => runId(run) === agentId)
		?? runs.find(run => readRunDetails(run).callId === callId)
		?? (beside !== undefined && statIfExists(beside) ? beside : undefined);
}

// A run keeps its side files in the folder of the session that started it.
function sessionTranscript(transcript: string): string {
	return transcript.replace(/^(.*)[\\/]subagents[\\/](?:[^\\/]+[\\/]){0,3}agent-[^\\/]+$/, '$1.jsonl');
}
