// The terminals that are attached to tmux, and which panes they show.
import {tmux} from '../tmux.js';

type TmuxClient = {
	tty: string;
	/** TERM, and the name that the terminal gave tmux, such as `iTerm2 3.5.0`. */
	terminal: string;
	/** The panes of its tmux session, and those that are on screen. */
	panes: string[];
	visiblePanes: string[];
	/** With `focus-events on`, tmux knows when its terminal is in the background. Otherwise this is always true. */
	isFocused: boolean;
	/** Its terminal speaks tmux's own protocol, as iTerm2 does under `tmux -CC`. */
	isControlMode: boolean;
};

const fields = [
	'#{client_tty}',
	'#{client_flags}',
	'#{W:#{P:#{pane_id} }}',
	'#{?window_zoomed_flag,#{pane_id},#{P:#{pane_id} }}',
	'#{client_termname} #{client_termtype}',
];

/** There are none without tmux, or without a server. */
export function listTmuxClients(): TmuxClient[] {
	try {
		return tmux('list-clients', '-F', fields.join('|')).split('\n').filter(Boolean).map(row => parseClient(row));
	} catch {
		return [];
	}
}

export function listFocusedPanes(): string[] {
	return listTmuxClients().filter(({isFocused}) => isFocused).flatMap(({visiblePanes}) => visiblePanes);
}

/** `places` are as in a pid file: `session:@window.%pane`. */
export function isAnyInView(places: string[], panes = places.length > 0 ? listFocusedPanes() : []): boolean {
	return panes.some(pane => places.some(place => place.endsWith(`.${pane}`)));
}

function parseClient(row: string): TmuxClient {
	const [tty = '', flags = '', panes = '', visiblePanes = '', terminal = ''] = row.split('|');
	return {
		tty,
		terminal,
		panes: panes.split(' '),
		visiblePanes: visiblePanes.split(' '),
		isFocused: flags.includes('focused'),
		isControlMode: flags.includes('control-mode'),
	};
}
