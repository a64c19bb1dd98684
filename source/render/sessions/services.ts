import {second} from '../../basics/time.js';
import {formatPath} from '../../basics/wording.js';
import {isInFuture} from '../../platform/clock.js';
import {shellWords} from '../../platform/shell.js';
import {nextRunTime, type Installation, type ServiceStatus} from '../../fleet/services/install.js';
import {formatAgo, formatDuration} from '../text/format.js';
import {truncate} from '../text/layout.js';
import {
	dotted, line, span, styles, type Line,
} from '../text/line.js';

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

export function serviceLines(service: ServiceStatus, width: number, now = Date.now()): Line[] {
	const {title, name, state, every, supervision, log, lastRun} = service;
	const nextAt = nextRunTime(service);
	const style = state === 'failed' || state === 'missing' ? styles.bad : (state === 'running' ? styles.good : undefined);
	return [
		truncate(dotted(span(title, styles.strong), span(state ?? 'state unknown: no service manager was reached', style)), width),
		truncate(line('  ', dotted(
			every === undefined ? 'at login' : `every ${formatDuration(every)}`,
			supervision?.skipsPermissions && span('skips permissions', styles.warning),
			supervision && `“${supervision.prompt}”`,
		)), width),
		...lastRun
			? [truncate(line(span('  Ran  ', styles.faint), dotted(
				isInFuture(lastRun.startedAt, now) ? span('at a time in the future', styles.warning) : formatAgo(lastRun.startedAt, now),
				(lastRun.exitCode ?? 0) !== 0 && span(`failed with exit code ${lastRun.exitCode}`, styles.bad),
				nextAt !== undefined && (nextAt > now + second ? `next in ${formatDuration(nextAt - now)}` : 'due now'),
			)), width)]
			: [],
		line(span('  Unit ', styles.faint), name),
		line(span('  Log  ', styles.faint), log),
	];
}
