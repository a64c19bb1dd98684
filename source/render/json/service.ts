import {nextRunTime, type ServiceStatus} from '../../fleet/services/install.js';
import {isoTime} from '../text/format.js';

/** A row of `service list`. Scripts depend on these names. */
export function serviceJson(service: ServiceStatus) {
	const {key, title, name, platform, state, every, supervision, files, log, lastRun} = service;
	return {
		unit: name,
		platform,
		id: supervision && key,
		title,
		state,
		everySeconds: every && every / 1000,
		prompt: supervision?.prompt,
		files,
		log,
		lastRunAt: isoTime(lastRun?.startedAt),
		lastExitCode: lastRun?.exitCode,
		nextRunAt: isoTime(nextRunTime(service)),
	};
}
