// Completes the names of sessions and agents. The index is not refreshed, because the user is waiting at the prompt.
import {statIfExists} from '../../basics/files.js';
import {expandHome} from '../../basics/paths.js';
import type {Profile} from '../../config/profile.js';
import type {Session} from '../../catalog/session.js';
import {indexFile} from '../../catalog/index-store.js';
import {baseName} from '../../claude/paths.js';
import {Workspace} from '../../engine/workspace.js';
import {openLabels, withCurrentName} from '../../fleet/status/labels.js';
import {listAgents} from '../../memory/agents.js';
import type {Arguments} from '../command.js';
import {resolveProfiles} from '../profiles.js';
import type {CompletionCandidate} from './suggest.js';

export async function listNames(kind: 'session' | 'agent', {flags}: Arguments, current: string): Promise<CompletionCandidate[]> {
	const isDemo = flags.has('demo');
	const named = await resolveProfiles((flags.get('claude-dir') ?? []).map(folder => expandHome(folder)), isDemo);
	const profiles = named.filter(profile => isDemo || statIfExists(indexFile(profile)));
	const workspace = new Workspace(profiles);
	try {
		return await workspace.use(async () => {
			// The demo has no index yet, because it is created afresh for each run. It is small enough to index now.
			if (isDemo) {
				await workspace.refresh();
			}

			if (kind === 'session') {
				return sessionNames(withCurrentNames(workspace.catalog.sessions(), profiles), current);
			}

			const agents = await listAgents(workspace.configReader());
			return agents.map(({name, definition}) => ({value: name, description: definition?.description}));
		});
	} finally {
		workspace.close();
	}
}

/** Adds the names that `ccmuster rename` gave, which are not in the index. */
function withCurrentNames(sessions: Session[], profiles: Profile[]): Session[] {
	const renamedIn = new Map(profiles.flatMap(profile => openLabels(profile).names.keys().map(id => [id, profile])));
	return sessions.map(session => renamedIn.has(session.id) ? withCurrentName(renamedIn.get(session.id)!, session) : session);
}

/** Ids would crowd out the names, so they are offered only after two characters of one have been typed. */
function sessionNames(sessions: Session[], current: string): CompletionCandidate[] {
	return [
		...sessions.flatMap(({name, project}) => name === undefined ? [] : {value: name, description: project && baseName(project)}),
		...sessions.filter(({id}) => current.length >= 2 && id.startsWith(current)).map(({id, title}) => ({value: id, description: title})),
	];
}
