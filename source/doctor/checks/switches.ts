// Auto memory's switch also turns off every agent's memory, which its name does not say.
import {memorySwitch, type MemorySwitch} from '../../claude/memory/memory-folders.js';
import type {Agent} from '../../memory/agents.js';
import type {CheckContext} from '../check.js';
import type {Finding} from '../finding.js';
import {listSome} from '../wording.js';

/** A damaged file hides every setting in it, these switches included. */
export function checkSettings({configReader}: CheckContext): Finding[] {
	const problems = new Map(configReader.places.flatMap(place => configReader.settingsAt(place)).map(({path, problem}) => [path, problem]));
	return [...problems].filter(([, problem]) => problem !== undefined).map(([path, problem]) => ({
		check: 'settings-unreadable',
		severity: 'warning',
		path,
		message: `These settings cannot be read: ${problem}. Whatever they say about memory, plugins or clean-up is not taken into account.`,
		fix: 'Make it a readable file that holds one JSON object, with no comments or trailing commas.',
	}));
}

export function checkSwitches({configReader, agents}: CheckContext): Finding[] {
	const switches = new Map<string, {by: MemorySwitch; claudeDir: string; affected: Set<string>}>();
	for (const place of configReader.places) {
		const by = memorySwitch(configReader.settingsAt(place));
		if (by) {
			const entry = switches.get(by.path ?? '') ?? {by, claudeDir: place.claudeDir, affected: new Set()};
			switches.set(by.path ?? '', entry);
			const isHere = (agent: Agent) => agent.place.claudeDir === place.claudeDir && (agent.place.cwd === undefined || agent.place.cwd === place.cwd);
			for (const agent of agents.filter(agent => agent.scope !== undefined && agent.scope !== 'auto' && isHere(agent))) {
				entry.affected.add(agent.name);
			}
		}
	}

	return [...switches.values()].map(({by, claudeDir, affected}) => ({
		check: 'memory-off',
		severity: affected.size > 0 ? 'error' : 'warning',
		path: by.path ?? claudeDir,
		message: `Auto memory is switched off by ${by.name}${by.path === undefined ? ' in this shell' : ''}, and that disables agent memory too. `
			+ (affected.size > 0 ? `Nothing is loaded or saved for ${listSome([...affected].sort())}.` : 'An agent that asks for `memory:` will get none.'),
		fix: by.path === undefined ? `Run \`unset ${by.name}\`, and remove it from your shell’s start-up files.` : `Remove \`${by.name}\` from this file.`,
	}));
}
