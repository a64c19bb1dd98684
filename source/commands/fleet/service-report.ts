// What `service install` and `service add` both print.
import {exitCodes} from '../../basics/errors.js';
import {managers, type Installation} from '../../fleet/services/install.js';
import type {Unit} from '../../fleet/services/unit.js';
import {findProgram} from '../../platform/shell.js';
import {installationLines} from '../../render/sessions/services.js';
import {printable} from '../../render/text/line.js';
import type {Invocation} from '../command.js';
import {
	note, printJson, printText, warn,
} from '../output.js';
import {printOutcome} from './answer.js';
import {getServiceManager} from './service-flags.js';

export function warnOfMissing(...programs: string[]): void {
	for (const program of programs.filter(name => findProgram(name) === undefined)) {
		warn(`${program} was not found, and the unit needs it. Install it, then run this again.`);
	}
}

export function isOnlyPrinted({flags, isDemo}: Invocation): boolean {
	return flags.has('print') || isDemo;
}

/** Only the text goes to stdout, so that it can be saved. */
export async function printUnit(invocation: Invocation, unit: Unit): Promise<number> {
	const files = managers[getServiceManager(invocation)].filesFor(unit);
	if (invocation.flags.has('json')) {
		await printJson(files);
	} else {
		for (const {path, text} of files) {
			note(`# ${path}`);
			await printText([printable(text)]);
		}
	}

	return exitCodes.done;
}

export async function reportInstallation(invocation: Invocation, {name}: Unit, installation: Installation, ...advice: Array<string | false>): Promise<number> {
	const {files, log, pending} = installation;
	const row = {
		unit: name, files, log, enabled: !pending, pending: pending?.commands,
	};
	return printOutcome(invocation, row, ...installationLines(installation), ...advice);
}
