import {baseName} from '../claude/paths.js';
import type {Agent} from '../memory/agents.js';

/** The agent, as the subject of a sentence. Every project has a `main`. */
export function agentLabel({name, scope, place}: Agent): string {
	return scope === 'auto' ? `Claude${place.project === undefined ? '' : ` in ${baseName(place.project)}`}` : name;
}

/** `a, b and 3 more`. */
export function listSome(items: string[], limit = 3): string {
	const shown = items.length > limit ? [...items.slice(0, limit), `${items.length - limit} more`] : items;
	return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}
