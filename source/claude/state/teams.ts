// `teams/<team>/`: the members of an agent team and their inboxes. It is removed when the lead exits.
import path from 'node:path';
import {listFolder, readObject, readText} from '../../basics/files.js';
import {asArray, asObject, asText} from '../../basics/json.js';
import {isSessionId, listRuns, readRunMeta} from '../layout.js';

type TeamMember = {name: string; agent?: string; pane?: string; isActive?: boolean};

export type TeamMessage = {from: string; to: string; text: string};

export type TeamConfig = {name: string; lead?: string; members: TeamMember[]};

/** The team that a session leads from its launch, whether or not it ever starts a teammate. */
export function ownTeamName(sessionId: string): string {
	return `session-${sessionId.slice(0, 8)}`;
}

/** The start of the lead's session id, which is part of the team's name: `session-1a2b3c4d` gives `1a2b3c4d`. */
export function leadPrefix(team: string): string | undefined {
	return /^session-(.{8})$/.exec(team)?.[1];
}

/** Every team's configuration. `members` leaves out the lead. */
export function readTeamConfigs(claudeDir: string): TeamConfig[] {
	return listFolder(path.join(claudeDir, 'teams')).flatMap(name => {
		const config = readObject(path.join(claudeDir, 'teams', name, 'config.json'));
		const members = asArray(config?.members).map(member => asObject(member)).flatMap(member => {
			const memberName = asText(member.name);
			return memberName === undefined || memberName === 'team-lead'
				? []
				: {name: memberName, agent: asText(member.agentType), pane: asText(member.tmuxPaneId), isActive: member.isActive === true};
		});
		return config ? {name, lead: asText(config.leadSessionId), members} : [];
	});
}

/** The teammates that ran inside the lead's process, each with the transcript of its run. */
export function readInProcessMembers(leadTranscript: string): Array<TeamMember & {run: string}> {
	return listRuns(leadTranscript).flatMap(run => {
		const meta = readRunMeta(run);
		const name = asText(meta.name);
		return name !== undefined && meta.taskKind === 'in_process_teammate' ? {name, agent: asText(meta.customAgentType), run} : [];
	});
}

/** Messages that were sent and not delivered. Resuming the lead deletes them. */
export function readUnreadMessages(claudeDir: string, team: string): TeamMessage[] {
	const folder = path.join(claudeDir, 'teams', team, 'inboxes');
	// The team's name comes from a transcript, so it is checked before it is used as a path.
	const inboxes = isSessionId(team) ? listFolder(folder).filter(name => name.endsWith('.json')) : [];
	return inboxes.flatMap(inbox => {
		const to = path.basename(inbox, '.json');
		const messages = readInbox(path.join(folder, inbox)).map(message => asObject(message));
		return messages.flatMap(({from, text, read}) => typeof from === 'string' && typeof text === 'string' && read !== true ? {from, to, text} : []);
	});
}

function readInbox(file: string): unknown[] {
	try {
		return asArray(JSON.parse(readText(file)));
	} catch {
		return [];
	}
}
