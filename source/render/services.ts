import {shellWords} from '../fleet/shell.js';
import type {Installation, ServiceStatus} from '../fleet/units/install.js';
import {formatDuration, formatPath} from './format.js';
import {truncate} from './layout.js';
import {
	dotted, line, span, styles, type Line,
} from './text.js';

export function installationLines({files, log, pending}: Installation): Line[] {
	return [
		...files.map(file => line(`Wrote ${formatPath(file)}`)),
		...pending
			? [line(span('Not enabled yet: ', styles.warning), pending.reason), line('Where the service manager can be reached, run:')]
			: [line(span('Enabled.', styles.good))],
		...(pending?.commands ?? []).map(command => line(`  ${shellWords(command)}`)),
		line(`Log: ${log}`),
	];
}

export function serviceLines({title, name, state, every, supervision, log}: ServiceStatus, width: number): Line[] {
	const style = state === 'failed' || state === 'missing' ? styles.bad : (state === 'running' ? styles.good : undefined);
	return [
		truncate(dotted(span(title, styles.strong), span(state ?? 'state unknown: no service manager was reached', style)), width),
		truncate(line('  ', dotted(
			every === undefined ? 'at login' : `every ${formatDuration(every)}`,
			supervision?.skipsPermissions && span('skips permissions', styles.warning),
			supervision && `“${supervision.prompt}”`,
		)), width),
		line(span('  Unit ', styles.faint), name),
		line(span('  Log  ', styles.faint), log),
	];
}

export function serviceJson({key, title, name, platform, state, every, supervision, files, log}: ServiceStatus) {
	return {
		unit: name, platform, id: supervision && key, title, state, everySeconds: every && every / 1000, prompt: supervision?.prompt, files, log,
	};
}
