// Renaming and hiding, which launch nothing and can be undone.
import {UserError} from '../../basics/errors.js';
import {titleOrCount} from '../../basics/wording.js';
import {describeNameClash, normalizeName} from '../../fleet/status/labels.js';
import type {FleetSession} from '../../fleet/types.js';
import type {App, Screen} from '../app.js';
import {footerHints} from '../keys.js';

/** Asks for each session's name in turn. Esc leaves the rest as they are, and `onEnd` is then not called. */
export async function askForNames(app: App, sessions: FleetSession[], onEnd?: () => void, index = 0): Promise<void> {
	const shown = sessions[index];
	if (!shown) {
		onEnd?.();
		return;
	}

	const session = await app.host.ask('session', shown.id) ?? shown;
	await app.open({
		view: 'prompt',
		title: `Rename “${session.title}”${sessions.length > 1 ? ` (${index + 1} of ${sessions.length})` : ''}`,
		text: `Claude Code gets the name at the next resume.${session.isRenamed ? ' Leave it empty to remove this one.' : ''}`,
		verb: 'rename',
		initial: session.name,
		async onAnswer(name) {
			await applyName(app, session, normalizeName(name));
			await askForNames(app, sessions, onEnd, index + 1);
		},
	});
}

async function applyName(app: App, session: FleetSession, name: string): Promise<void> {
	if (name === session.name || (name === '' && !session.isRenamed)) {
		return;
	}

	const previous = await app.host.ask('rename', session, name);
	await app.invalidateEngine();
	const clash = name === '' ? undefined : describeNameClash(name, await app.host.ask('countSessionsNamed', name));
	const report = name === '' ? `Removed the name “${session.title}”.` : `Renamed it to “${name}”.`;
	await reportUndoable(app, clash === undefined ? report : `${report} ${clash}`, async () => {
		await app.host.ask('rename', await app.host.ask('session', session.id) ?? session, previous);
		return `Renamed it back to “${session.title}”.`;
	});
}

export async function hideOrUnhide(app: App, sessions: FleetSession[], isHidden: boolean): Promise<void> {
	const changed = await app.host.ask('setHidden', sessions, isHidden);
	if (changed.length === 0) {
		throw new UserError('That cannot be changed here.', 'It was archived in Claude Code, or is hidden by `hide` in the configuration.');
	}

	const what = titleOrCount(changed);
	const report = (isNowHidden: boolean) => isNowHidden ? `Hid ${what}.` : `Brought back ${what}.`;
	await reportUndoable(app, report(isHidden), async () => {
		await app.host.ask('setHidden', changed, !isHidden);
		return report(!isHidden);
	});
}

export async function undo({app}: Screen): Promise<void> {
	const last = app.state.undoSteps.at(-1);
	if (!last) {
		throw new UserError('There is nothing to undo.', '');
	}

	app.say(await last());
	app.set({undoSteps: app.state.undoSteps.slice(0, -1)});
	await app.refresh();
}

/** Says what was done, and which key takes it back. */
export async function reportUndoable(app: App, report: string, undoStep: () => Promise<string>): Promise<void> {
	app.set({undoSteps: [...app.state.undoSteps, undoStep]});
	const key = footerHints(app.state.screens.at(-1)!).find(({binding}) => binding.action === 'undo')?.key;
	app.say(key === undefined ? report : `${report} ${key} undoes that.`);
	await app.refresh();
}
