// Faults in agent definitions that Claude Code passes over in silence.
import {formatPath} from '../../basics/wording.js';
import {effectiveTools, hasShell, isUnableToSave} from '../../claude/memory/agent-definition.js';
import type {KnownDefinition} from '../../memory/definitions.js';
import type {CheckContext} from '../check.js';
import type {Finding} from '../finding.js';
import {listSome} from '../wording.js';

type DefinitionFinding = Omit<Finding, 'path'> | undefined;

export function checkDefinitions({agents}: CheckContext): Finding[] {
	const definitions = [...new Set(agents.flatMap(agent => [agent.definition ?? [], agent.sharedWith].flat()))];
	return definitions.flatMap(definition => {
		const findings = definition.isUsed
			? [ignoredMemory(definition), cannotSave(definition) ?? widenedTools(definition), unprompted(definition), losesNotes(definition)]
			: [skipped(definition) ?? overridden(definition, definitions)];
		const preface = definition.source === 'plugin' ? 'This is for the plugin’s author. ' : '';
		return findings.flatMap(finding => finding ? [{...finding, path: definition.path, fix: preface + finding.fix}] : []);
	});
}

function skipped({name, skipped}: KnownDefinition): DefinitionFinding {
	return skipped && {
		check: 'definition-skipped',
		severity: skipped.isPlainDocument ? 'note' : 'error',
		message: skipped.isPlainDocument
			? `${name} has no front matter, so Claude Code does not load it as an agent. That is fine if it is only a document.`
			: `Claude Code skips ${name} without a word: ${skipped.reason}. The agent cannot be used.`,
		fix: skipped.fix,
	};
}

function overridden({name, folder, overriddenBy}: KnownDefinition, definitions: KnownDefinition[]): DefinitionFinding {
	const duplicate = definitions.find(other => other.folder === folder && overriddenBy.includes(other.path));
	return {
		check: duplicate ? 'definition-duplicate' : 'definition-overridden',
		severity: duplicate ? 'warning' : 'note',
		message: `This definition of ${name} is never used: ${listSome(overriddenBy.map(file => formatPath(file)))} has the same name, and wins.`,
		fix: 'Give one of them another `name:`, or delete this one.',
	};
}

function ignoredMemory({name, ignoredMemory}: KnownDefinition): DefinitionFinding {
	return ignoredMemory && {
		check: 'memory-value-ignored',
		severity: ignoredMemory.isDeliberate ? 'note' : 'error',
		message: `${name} runs without memory: ${ignoredMemory.reason}, so Claude Code ignores it.`,
		fix: ignoredMemory.fix,
	};
}

function cannotSave(definition: KnownDefinition): DefinitionFinding {
	const {name, disallowedTools} = definition;
	const denied = ['Write', 'Edit'].filter(tool => disallowedTools.includes(tool));
	return isUnableToSave(definition)
		? {
			check: 'cannot-save',
			severity: 'error',
			message: `${name} cannot save ${denied.length === 2 ? 'anything' : 'a new note'}: \`disallowedTools\` takes away ${listSome(denied)}. `
				+ 'It is still told to keep notes, and each attempt fails.',
			fix: `Remove ${listSome(denied)} from \`disallowedTools\`, or remove \`memory:\`.`,
		}
		: undefined;
}

function widenedTools(definition: KnownDefinition): DefinitionFinding {
	const added = effectiveTools(definition).added.filter(tool => tool !== 'Read');
	return added.length > 0 && !hasShell(definition) && !definition.tools?.some(tool => /^(?:Write|Edit|MultiEdit)\b/.test(tool))
		? {
			check: 'memory-adds-write',
			severity: 'note',
			message: `${definition.name} looks read-only, but \`memory:\` adds ${listSome(added)} to its \`tools\`. That reaches beyond its notes: it can change any file that your permissions allow.`,
			fix: 'If that is fine, list Write and Edit in `tools` to say so. If not, remove `memory:`, or add a PreToolUse hook that refuses writes outside the memory folder.',
		}
		: undefined;
}

function unprompted({name, scope, mentionsMemory}: KnownDefinition): DefinitionFinding {
	return scope && !mentionsMemory
		? {
			check: 'memory-not-prompted',
			severity: 'note',
			message: `The instructions of ${name} never mention its memory, so it may seldom use it.`,
			fix: 'Add a line such as “Consult your memory before you start, and update it with what you learn.”',
		}
		: undefined;
}

function losesNotes({name, scope, isIsolated}: KnownDefinition): DefinitionFinding {
	return isIsolated && (scope === 'project' || scope === 'local')
		? {
			check: 'memory-isolated',
			severity: 'warning',
			message: `${name} runs in a temporary worktree, where it sees only committed notes. What it saves stays there, and is deleted with the worktree if git ignores it.`,
			fix: 'Use `memory: user`, or remove `isolation: worktree`.',
		}
		: undefined;
}
