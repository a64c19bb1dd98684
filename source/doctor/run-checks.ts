import {listAgents} from '../memory/agents.js';
import {ConfigReader} from '../memory/config-reader.js';
import {checkConfig} from './checks/config.js';
import {checkDefinitions} from './checks/definitions.js';
import {checkDeletedFiles} from './checks/deleted-files.js';
import {checkFleet} from './checks/fleet.js';
import {checkFolders} from './checks/folders.js';
import {checkGit} from './checks/git.js';
import {checkKeeping} from './checks/keeping.js';
import {checkLostNotes, checkMisplaced} from './checks/misplaced.js';
import {checkNotes} from './checks/notes.js';
import {checkSkipped} from './checks/skipped.js';
import {checkSplits} from './checks/splits.js';
import {checkStaleMemory} from './checks/stale.js';
import {checkSettings, checkSwitches} from './checks/switches.js';
import type {Check, CheckContext} from './check.js';
import {severities, type Finding} from './finding.js';
import {withOwners, withoutWorktreeRepeats} from './owners.js';

const checks: Check[] = [
	checkConfig,
	checkSettings,
	checkSwitches,
	checkNotes,
	checkDeletedFiles,
	checkStaleMemory,
	checkDefinitions,
	checkFolders,
	checkMisplaced,
	checkLostNotes,
	checkSplits,
	checkGit,
	({profiles, sessions}) => checkFleet(profiles, sessions),
	checkKeeping,
	checkSkipped,
];

/** Runs every check. Errors come first. A caller that has just listed the agents may pass them. */
export async function runChecks(given: Pick<CheckContext, 'profiles' | 'sessions' | 'catalog'> & Partial<CheckContext>): Promise<Finding[]> {
	const configReader = given.configReader ?? new ConfigReader(given);
	const agents = given.agents ?? await listAgents(configReader);
	// What is wrong in a worktree's older copy is for the main checkout to fix, or has been fixed there.
	const context = {...given, configReader, agents: agents.filter(({memory}) => !memory?.isOlderCopy)};
	const findings = await Promise.all(checks.map(async check => check(context)));
	return withoutWorktreeRepeats(withOwners(findings.flat(), context.agents)).sort((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity));
}
