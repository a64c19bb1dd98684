// Launch agents. The keys are in launchd.plist(5).
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import type {ServiceManager, Unit} from './unit.js';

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
	parseState({stdout, stderr}) {
		if (!stdout.includes('state = ')) {
			return stderr.includes('Could not find service') ? 'not loaded' : undefined;
		}

		return stdout.includes('state = running') ? 'running' : `loaded, ${/last exit code = \d+/.exec(stdout)?.[0].replace(' =', '') ?? 'not yet run'}`;
	},
	logLocation: logPath,
};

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
