// Writes scripts out as a Claude directory: transcripts, runs, history, and the pid files and journal entries that give each its state.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import type {JsonObject} from '../basics/json.js';
import {projectsFolder} from '../claude/layout.js';
import type {Profile} from '../config/profile.js';
import {hour, minute, second} from '../basics/time.js';
import {projectFolderName} from '../claude/paths.js';
import {ownTeamName} from '../claude/state/teams.js';
import {openJournal} from '../fleet/restore/journal.js';
import {pinStore, syncPins} from '../fleet/pins/pins.js';
import {identifyProcess} from '../platform/processes.js';
import {readFirstRun} from '../fleet/status/seen.js';
import {writeRecords} from './files.js';
import {idFor} from './ids.js';
import {Recorder, totalDuration} from './recorder.js';
import type {Script} from './script.js';

type Recording = {script: Script; id: string; cwd: string; recorder: Recorder; endedAt: number};

const shutdownAge = 25 * minute;
const costPerRecord = 0.031;

export function writeSessions(profile: Profile, home: string, scripts: Script[], now: number): void {
	const recordings: Recording[] = [];
	for (const script of scripts) {
		recordings.push(record(script, home, now, recordings.find(recording => recording.script.key === script.forkOf)));
	}

	for (const [index, recording] of recordings.filter(({script}) => script.state !== 'expired').entries()) {
		writeState(profile, recording, writeTranscript(profile, recording), index);
		writeTasks(profile, recording, scripts.some(({teammate}) => teammate?.lead === recording.script.key));
	}

	writeRecords(path.join(profile.claudeDir, 'history.jsonl'), recordings.flatMap(recording => historyRows(recording)).sort((a, b) => a.timestamp - b.timestamp));
	syncPins([profile]);
	// As if ccmuster had been in use for an hour, so that the turns that finished since then have not been seen.
	readFirstRun(profile, now - hour).record();
}

function record(script: Script, home: string, now: number, parent: Recording | undefined): Recording {
	const id = idFor(script.key);
	const cwd = path.join(home, 'work', script.directory);
	const envelope = {
		sessionId: id,
		entrypoint: getEntrypoint(script),
		sessionKind: script.kind === 'background' ? 'bg' : undefined,
		version: '2.1.358',
		gitBranch: script.branch ?? 'main',
		teamName: script.teammate && ownTeamName(idFor(script.teammate.lead)),
		agentName: script.teammate?.name,
	};
	const copied = parent?.recorder.records.map(record => ({...record, sessionId: id, forkedFrom: {sessionId: parent.id, messageUuid: record.uuid}}));
	const recorder = new Recorder(id, {home, cwd, envelope, now}, now - script.age - totalDuration(script.steps), copied);
	if (script.agent !== undefined) {
		recorder.recordAgentContext(script.agent, script.steps);
	}

	recorder.play(script.steps);
	return {script, id, cwd, recorder, endedAt: now - endingAge(script)};
}

function endingAge({state, age}: Script): number {
	if (state === 'shutdown' || state === 'uncertain') {
		return shutdownAge + (state === 'uncertain' ? 12 * second : 0);
	}

	return age;
}

function writeTranscript({claudeDir}: Profile, recording: Recording): string {
	const {id, cwd, recorder, endedAt} = recording;
	const folder = path.join(projectsFolder(claudeDir), projectFolderName(cwd), id);
	fs.mkdirSync(cwd, {recursive: true});
	writeRecords(`${folder}.jsonl`, [...recorder.records, ...metadataRecords(recording).map(fact => ({...fact, sessionId: id}))], endedAt);
	for (const {agentId, meta, records} of recorder.runs) {
		writeRecords(path.join(folder, 'subagents', `agent-${agentId}.jsonl`), records, endedAt);
		writeRecords(path.join(folder, 'subagents', `agent-${agentId}.meta.json`), [meta], endedAt);
	}

	return `${folder}.jsonl`;
}

function writeTasks({claudeDir}: Profile, {script, id}: Recording, isLead: boolean): void {
	for (const [index, task] of (script.tasks ?? []).entries()) {
		writeRecords(path.join(claudeDir, 'tasks', isLead ? ownTeamName(id) : id, `${index + 1}.json`), [{id: String(index + 1), ...task}]);
	}
}

function isRunning({state}: Script): boolean {
	return state === 'busy' || state === 'idle' || state === 'waiting';
}

function metadataRecords({script, recorder}: Recording): JsonObject[] {
	const {name, title, agent, tag, pullRequest, directory, state} = script;
	const exitedCleanly = !isRunning(script) && state !== 'killed';
	return [
		...title ? [{type: 'ai-title', aiTitle: title}] : [],
		...name ? [{type: 'custom-title', customTitle: name}] : [],
		...agent ? [{type: 'agent-setting', agentSetting: agent}] : [],
		...tag ? [{type: 'tag', tag}] : [],
		...pullRequest ? [{type: 'pr-link', prNumber: pullRequest, prUrl: `https://git.example.com/shop/${directory}/pull/${pullRequest}`}] : [],
		...exitedCleanly ? [{type: 'cost-state', totalCostUSD: recorder.records.length * costPerRecord}] : [],
	];
}

function writeState(profile: Profile, {script, id, cwd, endedAt}: Recording, transcript: string, index: number): void {
	const {state, kind, isPinned} = script;
	if (isRunning(script)) {
		// Every running session is given this process's pid, so that it counts as alive. Only the files' names differ.
		const pidFile = {
			...identifyProcess(process.pid),
			sessionId: id,
			cwd,
			startedAt: endedAt - totalDuration(script.steps),
			tmux: kind === 'background' ? undefined : `demo:@${index}.%${index}`,
			status: state,
			statusUpdatedAt: endedAt,
			waitingFor: state === 'waiting' ? 'permission prompt' : undefined,
			kind: kind === 'background' ? 'bg' : 'interactive',
			entrypoint: getEntrypoint(script),
		};
		writeRecords(path.join(profile.claudeDir, 'sessions', `${process.pid + index}.json`), [pidFile]);
	} else if (state !== undefined) {
		// The interruption is written straight into the journal. Inferring it from the mtime would depend on when this machine booted.
		const {mtimeMs: modifiedAt, size} = fs.statSync(transcript);
		openJournal(profile.dataDir).interrupted.write(id, {
			reason: state === 'killed' ? 'killed' : 'shutdown', isCertain: state !== 'uncertain', endedAt: Math.max(endedAt, modifiedAt), modifiedAt, size,
		});
	}

	// Without a record of its launch, a running session would be given this process's flags.
	if (state !== undefined) {
		openJournal(profile.dataDir).flags.write(id, {kept: [], withheld: [], pid: process.pid, seenAt: Date.now()});
	}

	if (isPinned) {
		pinStore(profile).write(id, {isAlwaysRestored: false});
	}
}

function historyRows({script, id, cwd, recorder, endedAt}: Recording) {
	const typed = [...recorder.typed, ...script.state === undefined ? [{display: '/exit', timestamp: endedAt}] : []];
	return script.kind === 'headless' || script.teammate ? [] : typed.map(row => ({...row, pastedContents: {}, project: cwd, sessionId: id}));
}

function getEntrypoint({kind}: Script): string {
	return kind === 'headless' ? 'sdk-cli' : 'cli';
}
