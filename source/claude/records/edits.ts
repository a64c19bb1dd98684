// The one parser of Write, Edit, MultiEdit and NotebookEdit calls, and what those tools do to a file's text.
import {asArray, asObject, asText, type JsonObject} from '../../basics/json.js';
import type {Hunk, ProposedEdit, Replacement, ToolResult} from './entry.js';

/** What a successful call really did. The user may alter an edit before allowing it, so it can differ from what was proposed. */
export type MadeEdit = ProposedEdit & {
	/** The whole file as the tool found it, or null for a new file. It is not recorded for a long file, or in a subagent's run. */
	original?: string | null;
	/** The whole file afterwards, from a tool that replaces all of it. */
	content?: string;
	/** The diff that Claude Code recorded. */
	patch?: Hunk[];
};

const editingTools = new Set(['Write', 'Edit', 'MultiEdit', 'NotebookEdit']);

export function readProposedEdit(tool: string, input: JsonObject): ProposedEdit | undefined {
	const path = asText(input.file_path) ?? asText(input.notebook_path);
	if (path === undefined || !editingTools.has(tool)) {
		return undefined;
	}

	const edits = tool === 'MultiEdit' ? asArray(input.edits).map(edit => asObject(edit)) : [input];
	const replacements = edits.map(edit => ({
		before: asText(edit.old_string) ?? '',
		after: asText(edit.new_string) ?? asText(edit.content) ?? asText(edit.new_source) ?? '',
		isEverywhere: edit.replace_all === true,
	}));
	return {path, replacements};
}

/** `record` is the one that holds the result. What it says overrides the call's input. */
export function readMadeEdit(tool: string, proposed: ProposedEdit, result: ToolResult, record: JsonObject): MadeEdit {
	const details = asObject(record.toolUseResult);
	const isNew = (record.toolResultWriteKind ?? details.type) === 'create' || result.text.startsWith('File created');
	const original = isNew ? null : fileText(details.originalFile ?? details.originalFileContents ?? details.original_file);
	const edit = {path: proposed.path, original, patch: result.patch};
	if (tool === 'Write') {
		return {...edit, content: fileText(details.content ?? proposed.replacements[0]?.after) ?? '', replacements: []};
	}

	const replacements = proposed.replacements.map(({before, after, isEverywhere}) => ({
		before: fileText(details.oldString ?? before) ?? '',
		after: fileText(details.newString ?? after) ?? '',
		isEverywhere,
	}));
	return {...edit, content: fileText(details.updated_file), replacements};
}

/** A file's text after an edit. It is unknown if the edit builds on an unknown text, or on one that lacks what it replaced. */
export function applyEdit(before: string | undefined, {content, replacements}: MadeEdit): string | undefined {
	if (content !== undefined) {
		return content;
	}

	let text = before;
	for (const replacement of replacements) {
		text = text === undefined ? undefined : applyReplacement(text, replacement);
	}

	return text;
}

function applyReplacement(text: string, {before, after, isEverywhere}: Replacement): string | undefined {
	// An empty `old_string` is how Edit fills an empty file.
	if (before === '') {
		return text.trim() === '' ? after : undefined;
	}

	if (!text.includes(before)) {
		return undefined;
	}

	// When Claude Code deletes a text, it also deletes the line break after it.
	const target = after === '' && !before.endsWith('\n') && text.includes(`${before}\n`) ? `${before}\n` : before;
	return isEverywhere ? text.replaceAll(target, () => after) : text.replace(target, () => after);
}

/** A text as Claude Code's tools see it: with LF line ends and no byte order mark. */
export function fileText(value: unknown): string | undefined {
	return typeof value === 'string' ? value.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n') : undefined;
}
