// Launch agents. The keys are in launchd.plist(5).
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {
	harmlessExitCodes, type ManagerAnswer, type ServiceManager, type Unit, type UnitKind,
} from './unit.js';

type PlistValue = string | number | true | PlistValue[] | {[key: string]: PlistValue};

export const launchd: ServiceManager = {
	filesFor: unit => [{path: agentPath(unit.name), text: plistText(unit)}],
	folders: () => [logFolder()],
	// Every agent in the folder is loaded at login. Loading one now would also run it now.
	enable: ({name, role}) => [
		['launchctl', 'enable', `${domain()}/${name}`],
		...role === 'session' ? [['launchctl', 'bootstrap', domain(), agentPath(name)]] : [],
	],
	disable: name => ({before: [['launchctl', 'bootout', `${domain()}/${name}`]], after: []}),
	links: () => [],
	stateCommand: name => ['launchctl', 'print', `${domain()}/${name}`],
	parseState,
	// `bootout` returns while a running job is still stopping, and until it has gone `bootstrap` fails.
	isUnloading: ({stdout}) => readProperty(stdout, 'state') !== undefined,
	logLocation: logPath,
};

/** Gives the words that systemd's states have. */
function parseState({stdout, stderr}: ManagerAnswer, {role, repeats}: UnitKind): string | undefined {
	const state = readProperty(stdout, 'state');
	if (state === undefined) {
		// The login unit is first loaded at the next login.
		const unloaded = role === 'restore' ? 'enabled' : 'not loaded';
		return stderr.includes('Could not find service') ? unloaded : undefined;
	}

	if (state === 'running') {
		return state;
	}

	// An exit code reads `0`, `78: EX_CONFIG` or `(never exited)`, and a signal `Killed: 9`. A logout or a shutdown sends SIGTERM.
	const exitCode = Number(/^\d+/.exec(readProperty(stdout, 'last exit code') ?? '')?.[0] ?? 0);
	const wasKilled = !(readProperty(stdout, 'last terminating signal') ?? ': 15').endsWith(': 15');
	if (wasKilled || (exitCode !== 0 && exitCode !== harmlessExitCodes[role])) {
		return 'failed';
	}

	return repeats ? 'waiting' : 'enabled';
}

/** One of the job's own lines in `launchctl print`. Blocks further in, with two tabs, have a `state` too. */
function readProperty(output: string, name: string): string | undefined {
	return new RegExp(String.raw`^\t${name} = (.*)$`, 'm').exec(output)?.[1];
}

function plistText({name, command, environment, role, checkMinutes}: Unit): string {
	const agent: PlistValue = {
		Label: name,
		ProgramArguments: command,
		EnvironmentVariables: environment,
		RunAtLoad: true,
		// The user's tmux server may start from this job, and would inherit the limits that launchd puts on any other type.
		...role === 'restore' && {AbandonProcessGroup: true, ProcessType: 'Interactive'},
		// A StartInterval that passes during sleep is missed. This fires on waking.
		...checkMinutes !== undefined && {
			StartCalendarInterval: Array.from({length: 60 / checkMinutes}, (_, index) => ({Minute: index * checkMinutes})),
		},
		StandardOutPath: logPath(name),
		StandardErrorPath: logPath(name),
	};
	return [
		'<?xml version="1.0" encoding="UTF-8"?>',
		'<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
		'<plist version="1.0">',
		...xmlLines(agent),
		'</plist>\n',
	].join('\n');
}

function xmlLines(value: PlistValue): string[] {
	if (typeof value === 'string') {
		return [`<string>${value.replaceAll(/[&<>\r]/g, character => `&#${character.charCodeAt(0)};`)}</string>`];
	}

	if (typeof value !== 'object') {
		return [value === true ? '<true/>' : `<integer>${value}</integer>`];
	}

	const [tag, children] = Array.isArray(value)
		? ['array', value.flatMap(item => xmlLines(item))]
		: ['dict', Object.entries(value).flatMap(([key, item]) => [`<key>${key}</key>`, ...xmlLines(item)])];
	return [`<${tag}>`, ...children.map(child => `\t${child}`), `</${tag}>`];
}

function agentPath(name: string): string {
	return path.join(os.homedir(), 'Library/LaunchAgents', `${name}.plist`);
}

function logFolder(): string {
	return path.join(os.homedir(), 'Library/Logs/ccmuster');
}

function logPath(name: string): string {
	return path.join(logFolder(), `${name}.log`);
}

function domain(): string {
	return `gui/${process.getuid!()}`;
}
