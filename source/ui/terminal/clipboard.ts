// OSC 52 reaches the user's own clipboard even over ssh, but Terminal.app and a default tmux ignore it without a word.
import process from 'node:process';
import {UserError} from '../../basics/errors.js';
import {system} from '../../platform/current.js';
import {powerShellClipboard} from '../../platform/powershell.js';
import {installedProgram} from '../../platform/shell.js';

// Terminals drop an OSC 52 sequence that carries more than this.
const longestSequenceBytes = 74_000;

/** Copies by OSC 52, the system's command and tmux. Gives a message that says “Copied” only if one of them confirmed it. */
export async function copy(text: string, what: string): Promise<string> {
	const isSent = Buffer.byteLength(text) <= longestSequenceBytes;
	if (isSent) {
		process.stdout.write(`\u001B]52;c;${Buffer.from(text).toString('base64')}\u0007`);
	}

	const {DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME, TMUX} = process.env;
	const [isInClipboard, isInTmux] = await Promise.all([
		pipeToFirst(text, [
			...system.clipboardCommands(),
			WAYLAND_DISPLAY && 'wl-copy',
			DISPLAY && 'xclip -selection clipboard',
			DISPLAY && 'xsel --clipboard --input',
			WSL_DISTRO_NAME && powerShellClipboard,
			WSL_DISTRO_NAME && 'clip.exe',
		]),
		// Before tmux 3.2 there is no -w, which passes the text on to the terminal outside.
		pipeToFirst(text, TMUX ? ['tmux load-buffer -w -', 'tmux load-buffer -'] : []),
	]);
	if (isInClipboard || isInTmux) {
		return `Copied ${what} to ${isInClipboard ? 'the clipboard' : 'tmux’s paste buffer'}.`;
	}

	if (!isSent) {
		throw new UserError('That is too long to copy through the terminal.', '`ccmuster show --tools` prints it.');
	}

	return `Asked the terminal to copy ${what}. Not every terminal allows that.`;
}

async function pipeToFirst(input: string, commands: Array<string | false | undefined>): Promise<boolean> {
	for (const command of commands.filter(Boolean) as string[]) {
		const {execa} = await import('execa');
		const [program, ...flags] = command.split(' ');
		const {failed} = await execa(installedProgram(program!), flags, {input, stdout: 'ignore', stderr: 'ignore', timeout: 3000, reject: false});
		if (!failed) {
			return true;
		}
	}

	return false;
}
