// User units. The quoting rules are in systemd.syntax(7) and systemd.service(5).
import path from 'node:path';
import {exitCodes} from '../../basics/errors.js';
import {xdgConfigFolder} from '../../basics/paths.js';
import type {ServiceManager, Unit} from './unit.js';

const systemctl = ['systemctl', '--user'];

/** Each state, with the line of `systemctl show` that means it. The first that is present wins. */
const stateProperties = [
	['failed', 'ActiveState=failed'],
	['running', 'SubState=running'],
	['waiting', 'SubState=waiting'],
	['enabled', 'UnitFileState=enabled'],
] as const;

export const systemd: ServiceManager = {
	filesFor: unit => [
		{path: path.join(unitFolder(), `${unit.name}.service`), text: serviceText(unit)},
		...unit.checkMinutes === undefined ? [] : [{path: path.join(unitFolder(), `${unit.name}.timer`), text: timerText(unit)}],
	],
	folders: () => [],
	enable: ({name, role, checkMinutes}) => [
		[...systemctl, 'daemon-reload'],
		[...systemctl, 'enable', ...role === 'session' ? ['--now'] : [], `${name}.${checkMinutes === undefined ? 'service' : 'timer'}`],
	],
	disable: (_name, files) => ({
		before: [[...systemctl, 'disable', '--now', ...fileNames(files).reverse()]],
		after: [[...systemctl, 'daemon-reload'], [...systemctl, 'reset-failed', ...fileNames(files)]],
	}),
	links: files => files.map(file => {
		const wants = file.endsWith('.timer') ? 'timers.target.wants' : 'default.target.wants';
		return path.join(path.dirname(file), wants, path.basename(file));
	}),
	stateCommand: (_name, files) => [...systemctl, 'show', '--property=ActiveState,SubState,UnitFileState', ...fileNames(files)],
	parseState({stdout}) {
		const has = (line: string) => stdout.split('\n').includes(line);
		return stdout.includes('ActiveState=') ? stateProperties.find(([, property]) => has(property))?.[0] ?? 'not enabled' : undefined;
	},
	logLocation: name => `journalctl --user -u ${name}.service`,
};

function serviceText({description, command, environment, role, checkMinutes}: Unit): string {
	const [program, ...args] = command;
	return section('Unit', [`Description=${descriptionText(description)}`]) + section('Service', [
		...role === 'restore'
			// Ending only the main process is what lets the tmux server outlive the unit.
			? ['Type=oneshot', 'RemainAfterExit=yes', 'KillMode=process', `SuccessExitStatus=${exitCodes.nothingFound}`]
			// Retries are counted by `service run`, since every restart sends the prompt again.
			: ['Type=exec', 'Restart=no', 'SuccessExitStatus=143'],
		...Object.entries(environment).map(([name, value]) => `Environment=${quote(`${name}=${value}`)}`),
		`ExecStart=${[quote(program!), ...args.map(argument => quote(argument).replaceAll('$', () => '$$'))].join(' ')}`,
	]) + (checkMinutes === undefined ? section('Install', ['WantedBy=default.target']) : '');
}

// A calendar timer that passes during sleep fires on waking, where the other kinds stand still.
function timerText({description, checkMinutes}: Unit): string {
	return section('Unit', [`Description=${descriptionText(description)}`])
		+ section('Timer', ['OnActiveSec=1s', `OnCalendar=${checkMinutes === 60 ? 'hourly' : `*:0/${checkMinutes}`}`, 'AccuracySec=1s'])
		+ section('Install', ['WantedBy=timers.target']);
}

function section(name: string, lines: string[]): string {
	return `[${name}]\n${lines.join('\n')}\n\n`;
}

function quote(text: string): string {
	const escaped = text
		.replaceAll(/["\\]/g, String.raw`\$&`)
		.replaceAll(/\p{Cc}/gu, control => String.raw`\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`)
		.replaceAll('%', '%%');
	return /^[\w/.=:-]+$/.test(text) ? text : `"${escaped}"`;
}

// A description takes no escapes, and a backslash at its end would join the next line to it.
function descriptionText(text: string): string {
	return text.replaceAll(/[\p{Cc}\\]/gu, ' ').replaceAll('%', '%%').trim();
}

function fileNames(files: string[]): string[] {
	return files.map(file => path.basename(file));
}

function unitFolder(): string {
	return path.join(xdgConfigFolder(), 'systemd/user');
}
