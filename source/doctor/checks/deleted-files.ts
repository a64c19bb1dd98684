// Memory that sends its agent to files which git has since deleted or renamed.
import path from 'node:path';
import {plural} from '../../basics/wording.js';
import {isUndeclared, type Agent} from '../../memory/agents.js';
import {searchedFiles} from '../../memory/copies.js';
import {findStaleLines} from '../../memory/deleted-files.js';
import {isInjected} from '../../memory/memory.js';
import {describeDeletion, type StaleLine} from '../../memory/stale-line.js';
import type {CheckContext} from '../check.js';
import type {Finding} from '../finding.js';
import {agentLabel, listSome} from '../wording.js';

const fix = 'Check what became of the file, then correct the line or remove it.';

export async function checkDeletedFiles({agents}: CheckContext): Promise<Finding[]> {
	const findings: Finding[] = [];
	// One at a time, so that a machine with many repositories does not start git in all of them at once.
	for (const agent of agents) {
		const staleLines = agent.memory ? await findStaleLines(agent.memory, searchedFiles(agent.memory)) : [];
		const isLoaded = ({path, line}: StaleLine) => isInjected(agent.memory!, path, line) && !isUndeclared(agent);
		findings.push(
			...staleLines.filter(stale => isLoaded(stale)).map(stale => loadedLineFinding(agent, stale)),
			...otherLinesFinding(agent, staleLines.filter(stale => !isLoaded(stale))),
		);
	}

	return findings;
}

function loadedLineFinding(agent: Agent, stale: StaleLine): Finding {
	return {
		check: 'memory-names-deleted-file',
		severity: 'warning',
		path: stale.path,
		line: stale.line,
		message: `Line ${stale.line} is out of date: ${describeLine(stale)}. It is in the MEMORY.md that ${agentLabel(agent)} starts with.`,
		fix,
	};
}

/** Many notes are logs of past work, where an old path is no mistake. So these make one suggestion. */
function otherLinesFinding(agent: Agent, staleLines: StaleLine[]): Finding[] {
	const [first] = staleLines;
	const notes = [...new Set(staleLines.map(stale => path.basename(stale.path)))];
	return first
		? [{
			check: 'memory-names-deleted-file',
			severity: 'note',
			path: first.path,
			line: first.line,
			message: `${agentLabel(agent)} has ${plural(staleLines.length, 'line about a file', 'lines about files')} that git has deleted or renamed, in ${listSome(notes)}.`,
			fix: `${fix} A record of past work can stay as it is.`,
			details: staleLines.map(stale => ({path: stale.path, line: stale.line, message: describeLine(stale)})),
			cost: staleLines.length,
		}]
		: [];
}

function describeLine({deletedFiles}: StaleLine): string {
	return listSome(deletedFiles.map(file => describeDeletion(file)), 10);
}
