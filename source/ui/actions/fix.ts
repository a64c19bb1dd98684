// Has Claude fix a finding or a note. Each way ends at the preview of the prompt.
import path from 'node:path';
import {UserError} from '../../basics/errors.js';
import {memoryIndexName} from '../../claude/memory/notes.js';
import type {Finding} from '../../doctor/finding.js';
import {isFixable} from '../../doctor/fixable.js';
import {unfold} from '../../doctor/groups.js';
import type {FixRequest} from '../../engine/fix-drafts.js';
import type {ListRow} from '../../engine/protocol.js';
import type {NoteFix} from '../../render/prompts/fix.js';
import type {App, Binding} from '../app.js';

/** `file` is a note or a MEMORY.md. */
export type FixTarget = {finding: Finding} | {file: string};

export function fixKey<State>(keys: string[], getTarget: (state: State) => FixTarget | undefined): Binding<State> {
	return {
		action: 'fix',
		keys,
		description: 'Have Claude fix the problem, or correct or move the note',
		hint({state}) {
			const target = getTarget(state);
			return target && ('finding' in target ? isFixable(target.finding) && 'have Claude fix it' : !target.file.endsWith(memoryIndexName) && 'correct or move');
		},
		when: ({state}) => getTarget(state) !== undefined,
		async run({app, state}) {
			const target = getTarget(state)!;
			await ('finding' in target ? fixFinding(app, target.finding) : askWhatToFix(app, target.file));
		},
	};
}

/** What a row of the list stands for: its finding, the note that matched or was changed, or an agent's MEMORY.md. */
export function fixTargetOfRow(row: ListRow | undefined): FixTarget | undefined {
	if (row?.type === 'finding') {
		return row;
	}

	if (row?.type === 'change') {
		return row.change.isDeleted ? undefined : {file: row.change.path};
	}

	if (row?.type !== 'agent' || row.fold) {
		return undefined;
	}

	const file = row.match?.path ?? (row.agent.usage === undefined ? undefined : path.join(row.agent.key, memoryIndexName));
	return file === undefined ? undefined : {file};
}

async function fixFinding(app: App, finding: Finding): Promise<void> {
	const findings = unfold(finding).filter(one => isFixable(one));
	if (findings.length === 0) {
		throw new UserError('Claude cannot fix this one.', finding.fix);
	}

	await openDraft(app, {findings});
}

async function askWhatToFix(app: App, file: string): Promise<void> {
	const start = async (action: NoteFix['action'], remark = '') => openDraft(app, {note: file, fix: {action, remark}});
	const askThenStart = (action: NoteFix['action'], title: string, text: string) => async () =>
		app.open({view: 'prompt', title, text, verb: 'see the prompt', onAnswer: async remark => start(action, remark)});
	const correct = {label: 'Correct it', run: askThenStart('correct', 'What is wrong?', 'Leave this empty to have Claude check it against the project.')};
	const move = {
		label: 'Move it to another agent, or to CLAUDE.md',
		run: askThenStart('move', 'Where does it belong?', 'Name an agent, auto memory or CLAUDE.md, or leave this empty to have Claude propose a place.'),
	};
	await app.open({
		view: 'choice',
		title: `What should Claude do with ${path.basename(file)}?`,
		text: 'You see the prompt, and can change it, before anything is sent.',
		options: [correct, path.basename(file) === memoryIndexName ? {label: 'Shorten it', run: async () => start('shorten')} : move],
	});
}

async function openDraft(app: App, request: FixRequest): Promise<void> {
	await app.open({view: 'draft', draft: await app.host.ask('fixDraft', request)});
}
