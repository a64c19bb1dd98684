// Where a restore opens its sessions.
import process from 'node:process';
import {UserError} from '../../basics/errors.js';
import {readConfig, type restoreTargets} from '../../config/config.js';
import {findProgram} from '../../platform/shell.js';
import {findCurrentTerminal, terminals, type TerminalId} from '../terminals/terminals.js';

export type RestoreTarget = typeof restoreTargets[number];

export type RestoreDestination = {layout: 'single' | 'original'} | {terminal: TerminalId} | {openCommand: string[]};

type DestinationOptions = {
	/** The value of `--in`. */
	target?: RestoreTarget;
	layout?: string;
	withoutTmux?: boolean;
	/** Whether the terminal that we run in may be used unasked. A script that reads our output expects commands. */
	isAtTerminal?: boolean;
};

/** Undefined means that the sessions' commands are printed. */
export function chooseDestination({target, layout, withoutTmux = false, isAtTerminal = process.stdout.isTTY}: DestinationOptions = {}): RestoreDestination | undefined {
	const {restoreIn, restoreLayout, openCommand} = readConfig();
	const inTmux = {layout: (layout ?? restoreLayout) === 'original' ? 'original' : 'single'} as const;
	const hasTmux = findProgram('tmux') !== undefined;
	const chosen = target ?? (withoutTmux ? undefined : restoreIn);
	const source = target === undefined ? 'The restoreIn setting' : '--in';
	if (chosen === undefined) {
		return hasTmux && !withoutTmux ? inTmux : chooseWithoutTmux(openCommand, isAtTerminal && !withoutTmux);
	}

	if (chosen === 'tmux' && !hasTmux) {
		throw new UserError(`${source} says tmux, but there is no tmux on PATH.`, 'Install it, or use `--in terminal`.');
	}

	if (chosen === 'tmux' || chosen === 'print') {
		return chosen === 'tmux' ? inTmux : undefined;
	}

	return {terminal: chosen === 'terminal' ? requireCurrentTerminal(source) : chosen};
}

function chooseWithoutTmux(openCommand: string[] | undefined, mayUseTerminal: boolean): RestoreDestination | undefined {
	const current = mayUseTerminal ? findCurrentTerminal() : undefined;
	return openCommand ? {openCommand} : current && {terminal: current};
}

function requireCurrentTerminal(source: string): TerminalId {
	const current = findCurrentTerminal();
	if (!current) {
		const hint = `Name one with --in (${Object.keys(terminals).join(', ')}), or set openCommand and use --no-tmux.`;
		throw new UserError(`${source} says terminal, but this is not running in a terminal that ccmuster knows.`, hint);
	}

	return current;
}

/** Such as “in tmux”, “in kitty” or “with foot”. */
export function describeDestination(destination: RestoreDestination): string {
	if ('layout' in destination) {
		return 'in tmux';
	}

	return 'terminal' in destination ? `in ${terminals[destination.terminal].name}` : `with ${destination.openCommand[0]}`;
}
