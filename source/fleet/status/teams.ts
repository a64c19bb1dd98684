// Agent teams. A teammate has no pid file and the lead's records name no teammate's session, so they are joined by the team's name.
import path from 'node:path';
import {listFolder, statIfExists} from '../../basics/files.js';
import type {SessionActivity, Session} from '../../catalog/session.js';
import {listRuns, projectsFolder, sessionFolder} from '../../claude/layout.js';
import {
	leadPrefix, readInProcessMembers, readTeamConfigs, readUnreadMessages, type TeamConfig,
} from '../../claude/state/teams.js';
import {findTeammateProcesses} from '../../platform/processes.js';
import {summarizeTail} from '../restore/transcript-tail.js';
import type {FleetSession, LiveProcess, Team} from '../types.js';

const maxRunsChecked = 10;

const isDelegation = (tool: string) => tool === 'Agent' || tool === 'Task';

export class Teams {
	readonly #configs: TeamConfig[];
	readonly #teammates = new Map<string, SessionActivity[]>();
	#processes: Map<string, number> | undefined;

	/** `live` holds the processes that have pid files. Only the teammates among `recent` can be running or waiting. */
	constructor(private readonly claudeDir: string, recent: SessionActivity[], private readonly live: Map<string, LiveProcess>) {
		this.#configs = readTeamConfigs(claudeDir);
		for (const session of recent) {
			if (session.teamName !== undefined && session.teamMember !== undefined) {
				this.#teammates.set(session.teamName, [...this.#teammates.get(session.teamName) ?? [], session]);
			}
		}
	}

	findTeam(session: Session): Team | undefined {
		const name = session.teamName ?? this.#configs.find(({lead, members}) => lead === session.id && members.length > 0)?.name;
		if (name === undefined) {
			return undefined;
		}

		const member = session.teamMember;
		const config = this.#findConfig(name);
		const inProcess = member === undefined && session.path !== undefined ? readInProcessMembers(session.path) : [];
		const members = [
			...config?.members.map(({name}) => name) ?? [],
			...inProcess.map(({name}) => name),
			...this.#teammates.get(name)?.map(({teamMember}) => teamMember!) ?? [],
		];
		return {
			name,
			lead: member === undefined ? session.id : config?.lead ?? this.#findLead(name, session),
			member,
			members: [...new Set(members)].sort(),
			unread: config ? readUnreadMessages(this.claudeDir, name) : [],
		};
	}

	/**
	The tool call that a session's permission prompt is about. It may be a teammate's or a subagent's:
	their prompts appear in the lead's terminal, while their calls are in their own transcripts.
	*/
	callAwaitingPermission(session: Session): FleetSession['pending'] {
		const {pending, path: transcript, teamName = '', teamMember} = session;
		if (transcript === undefined || teamMember !== undefined || (pending && !isDelegation(pending.tool))) {
			return pending;
		}

		const names = new Map(readInProcessMembers(transcript).map(({run, name}) => [run, name]));
		const runs = listRuns(transcript)
			.map(run => ({run, modifiedAt: statIfExists(run)?.mtimeMs ?? 0}))
			.sort((a, b) => b.modifiedAt - a.modifiedAt);
		const others = [
			...this.#teammates.get(teamName)?.filter(({exitedCleanly}) => !exitedCleanly) ?? [],
			...runs.slice(0, maxRunsChecked).map(({run}) => ({...summarizeTail(run), teamMember: names.get(run)})),
		];
		const [latest] = others.filter(other => other.pending).sort((a, b) => (b.lastActiveAt ?? 0) - (a.lastActiveAt ?? 0));
		return latest ? {...latest.pending!, teammate: latest.teamMember} : pending;
	}

	/** The processes of the teammates that are running, by session id. */
	running(): Array<[string, LiveProcess]> {
		return [...this.#teammates.values()].flat().flatMap(session => {
			const process = session.exitedCleanly || this.live.has(session.id) ? undefined : this.#findProcess(session);
			return process ? [[session.id, process]] : [];
		});
	}

	#findProcess({teamName, teamMember, pending}: SessionActivity): LiveProcess | undefined {
		const config = this.#findConfig(teamName!);
		const member = config?.members.find(({name}) => name === teamMember);
		const lead = member && this.live.get(config?.lead ?? '');
		this.#processes ??= findTeammateProcesses();
		// A teammate counts as running if its own process is found or its lead is running. One in tmux outlives a lead that is killed.
		const pid = this.#processes.get(`${teamMember}@${teamName}`) ?? lead?.pid;
		if (pid === undefined) {
			return undefined;
		}

		// A teammate's permission prompt is shown in the lead's terminal, so that is where the user has to go.
		if (pending && lead?.waitingFor === 'permission') {
			return lead;
		}

		const tmux = member?.pane?.startsWith('%') ? `${lead?.tmux?.replace(/%\d+$/, '') ?? ''}${member.pane}` : undefined;
		return {pid, status: member?.isActive ? 'busy' : 'idle', isBackground: false, isHeadless: false, tmux};
	}

	#findConfig(team: string): TeamConfig | undefined {
		return this.#configs.find(({name}) => name === team);
	}

	/** Finds the lead's session id after the lead has exited and the team's folder is gone. The team's name holds the start of that id. */
	#findLead(team: string, teammate: Session): string | undefined {
		const prefix = leadPrefix(team);
		const projects = projectsFolder(this.claudeDir);
		const folders = [path.basename(path.dirname(teammate.path ?? '')), ...listFolder(projects)];
		for (const folder of prefix === undefined ? [] : folders) {
			const file = listFolder(path.join(projects, folder)).find(name => name.startsWith(prefix!) && name.endsWith('.jsonl'));
			if (file !== undefined) {
				return sessionFolder(file);
			}
		}

		return undefined;
	}
}
