// The bell, and the terminal's own desktop notification.
import fs from 'node:fs';
import process from 'node:process';
import {attempt} from '../../basics/errors.js';
import {listTmuxClients} from '../../fleet/status/tmux-clients.js';
import {takeColumns} from '../../render/text/layout.js';
import {span} from '../../render/text/line.js';

const bell = '\u0007';
const maxWidth = 200;

/** Rings once, and raises a notification for each message. */
export function notify(messages: string[]): void {
	const {TMUX, TMUX_PANE = '', TERM, TERM_PROGRAM, LC_TERMINAL} = process.env;
	if (!TMUX) {
		process.stdout.write(notificationSequences(messages, [TERM, TERM_PROGRAM, LC_TERMINAL].join(' ')) + bell);
		return;
	}

	// Tmux marks our window and passes the bell on, but only to the terminals that show our tmux session.
	process.stdout.write(bell);
	// It drops a notification from a window that is not on screen, even with `allow-passthrough on`, so we write to its terminals ourselves.
	for (const {tty, terminal, panes} of listTmuxClients().filter(({isControlMode}) => !isControlMode)) {
		attempt(() => {
			const descriptor = fs.openSync(tty, fs.constants.O_WRONLY | fs.constants.O_NOCTTY | fs.constants.O_NONBLOCK);
			try {
				fs.writeSync(descriptor, notificationSequences(messages, terminal) + (panes.includes(TMUX_PANE) ? '' : bell));
			} finally {
				fs.closeSync(descriptor);
			}
		});
	}
}

/** Kitty and iTerm2 each have a sequence of their own. Ghostty, WezTerm, foot and Konsole take rxvt's, and other terminals ignore it. */
function notificationSequences(messages: string[], terminal: string): string {
	// Each starts with our name, because `9;4` would set a progress bar.
	const start = /kitty/i.test(terminal) ? '99;;ccmuster: ' : (/iterm/i.test(terminal) ? '9;ccmuster: ' : '777;notify;ccmuster;');
	// A control character would end the sequence, and a semicolon would start its next field.
	const texts = messages.map(message => takeColumns(span(message).text, maxWidth).replaceAll(';', ','));
	return texts.map(text => `\u001B]${start}${text}\u001B\\`).join('');
}
