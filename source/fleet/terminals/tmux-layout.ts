// Where in tmux a session's pane goes, and what its window is called.
import process from 'node:process';
import {attempt} from '../../basics/errors.js';
import {printable} from '../../basics/escapes.js';
import type {Session} from '../../catalog/session.js';
import {listPanes, tmux, type TmuxPlace} from '../tmux.js';
import type {PaneMaker} from './tmux-windows.js';

/** Without a place, the window goes after the others. */
export type TmuxTarget = {tmuxSession: string; place?: TmuxPlace};

/** What a window is named after. */
export type WindowSubject = Pick<Session, 'id' | 'name' | 'title'>;

export const defaultTmuxSession = 'ccmuster';

const nameLength = 30;
// Four windows with titles of this length fit a status bar of 80 columns.
const titleLength = 14;

const printPane = ['-P', '-F', '#{pane_id}'];

/** Lays out the panes of one restore. Give it the sessions in the order of `compareTargets`. */
export class TmuxLayout {
	/** The latest pane made in each window, by the window's original session and index. */
	readonly #lastPanes = new Map<string, string>();

	paneMaker(session: Session, {tmuxSession, place}: TmuxTarget): PaneMaker {
		return command => {
			const key = `${tmuxSession}:${place?.windowIndex}`;
			const neighbour = place?.splits === undefined ? undefined : this.#lastPanes.get(key);
			// A window may have no room for another pane.
			const split = neighbour === undefined ? undefined : attempt(() => splitWindow(neighbour, place!.splits!, command));
			const pane = split ?? newWindow(tmuxSession, place?.windowIndex, ['-n', tmuxName(place?.windowName ?? windowTitle(session)), ...command]);
			this.#lastPanes.set(key, pane);
			if (/[.:]/.test(place?.windowName ?? '')) {
				// The user's own name may have these, in a release of tmux that allowed them.
				attempt(() => tmux('rename-window', '-t', pane, '--', tmuxText(place!.windowName!)));
			}

			return pane;
		};
	}
}

/** Windows and panes in their original order, and then those whose place is not known. */
export function compareTargets({place: a}: TmuxTarget, {place: b}: TmuxTarget): number {
	return a && b ? a.windowIndex - b.windowIndex || a.paneIndex - b.paneIndex : Number(!a) - Number(!b);
}

/** Makes a window in the tmux session that we are running in, and switches to it. */
export function paneInCurrentSession(session: WindowSubject): PaneMaker {
	const {TMUX_PANE} = process.env;
	// A popup has no pane, and tmux then takes the session of the client.
	const tmuxSession = tmux('display-message', ...TMUX_PANE ? ['-t', TMUX_PANE] : [], '-p', '#{session_id}');
	return command => tmux('new-window', '-t', `${tmuxSession}:`, ...printPane, '-n', tmuxName(windowTitle(session)), ...command);
}

/** A name that the user gave stays whole, within reason. A title is cut to its first words. */
export function windowTitle({id, name, title}: WindowSubject): string {
	const characters = [...printable(title).replaceAll(/\s/g, ' ').trim()];
	const length = name === undefined ? titleLength : nameLength;
	const lastSpace = characters.length > length ? characters.lastIndexOf(' ', length) : -1;
	return characters.slice(0, lastSpace > length / 2 ? lastSpace : length).join('') || id.slice(0, 8);
}

/** Makes the tmux session if need be. The window gets its old index if that is free, and otherwise goes last. */
function newWindow(tmuxSession: string, index: number | undefined, nameAndCommand: string[]): string {
	const existing = listPanes('#{session_id} #{session_name}').find(row => row.slice(row.indexOf(' ') + 1) === tmuxSession)?.split(' ')[0];
	const creation = existing === undefined ? ['new-session', '-s', tmuxName(tmuxSession)] : ['new-window', '-a', '-t', `${existing}:{end}`];
	const pane = tmux(...creation, '-d', ...printPane, ...nameAndCommand);
	if (index !== undefined) {
		attempt(() => tmux('move-window', '-d', '-s', pane, '-t', `${existing ?? tmux('display-message', '-t', pane, '-p', '#{session_id}')}:${index}`));
	}

	return pane;
}

function splitWindow(neighbour: string, splits: string, command: string[]): string {
	const pane = tmux('split-window', '-d', '-t', neighbour, ...printPane, ...command);
	// The old layout also counts panes that held no session. Tmux then leaves some of its cells out, or refuses it.
	if (attempt(() => tmux('select-layout', '-t', pane, '--', splits)) === undefined) {
		attempt(() => tmux('select-layout', '-t', pane, 'tiled'));
	}

	return pane;
}

/** Tmux 3.7 refuses a dot or a colon in a name. */
function tmuxName(text: string): string {
	return tmuxText(text).replaceAll(/[.:]/g, '_');
}

/** Tmux expands formats in a name, and `#(…)` would run a command. */
function tmuxText(text: string): string {
	return printable(text).replaceAll(/\s/g, ' ').trim().replaceAll('#', '##');
}
