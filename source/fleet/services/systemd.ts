// User units. The quoting rules are in systemd.syntax(7) and systemd.service(5).
import path from 'node:path';
import {xdgConfigFolder} from '../../basics/paths.js';
import {harmlessExitCodes, type ServiceManager, type Unit} from './unit.js';

const systemctl = ['systemctl', '--user'];
const desktopTarget = 'graphical-session.target';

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
	links: files => files.flatMap(file => {
		const targets = file.endsWith('.timer') ? ['timers.target'] : ['default.target', desktopTarget];
		return targets.map(target => path.join(path.dirname(file), `${target}.wants`, path.basename(file)));
	}),
	stateCommand: (_name, files) => [...systemctl, 'show', '--property=ActiveState,SubState,UnitFileState', ...fileNames(files)],
	parseState({stdout}) {
		const has = (line: string) => stdout.split('\n').includes(line);
		return stdout.includes('ActiveState=') ? stateProperties.find(([, property]) => has(property))?.[0] ?? 'not enabled' : undefined;
	},
	isUnloading: () => false,
	logLocation: name => `journalctl --user -u ${name}.service`,
};

function serviceText({description, command, environment, role, needsDesktop, after, checkMinutes}: Unit): string {
	const [program, ...args] = command;
	// The desktop gives the service manager DISPLAY and WAYLAND_DISPLAY before it reaches its target. `PartOf` lets the unit run again at the next login.
	const target = needsDesktop ? desktopTarget : 'default.target';
	const order = needsDesktop ? [`After=${target}`, `PartOf=${target}`] : (after ? [`After=${after}.service`] : []);
	return section('Unit', [`Description=${descriptionText(description)}`, ...order]) + section('Service', [
		...role === 'restore'
			// Ending only the main process lets tmux outlive the unit. It cannot outlive the user's service manager: see linger.ts.
			? ['Type=oneshot', 'RemainAfterExit=yes', 'KillMode=process']
			// Retries are counted by `service run`, since every restart sends the prompt again.
			: ['Type=exec', 'Restart=no'],
		`SuccessExitStatus=${harmlessExitCodes[role]}`,
		...Object.entries(environment).map(([name, value]) => `Environment=${quote(`${name}=${value}`)}`),
		`ExecStart=${[quote(program!), ...args.map(argument => quote(argument).replaceAll('$', () => '$$'))].join(' ')}`,
	]) + (checkMinutes === undefined ? section('Install', [`WantedBy=${target}`]) : '');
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
