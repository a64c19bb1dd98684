import path from 'node:path';
import {parseDuration} from '../../basics/time.js';
import type {ServiceManagerName, Supervision} from '../../fleet/services/services.js';
import {system} from '../../platform/current.js';
import {flagValue, usageError, type Invocation} from '../command.js';

export function getServiceManager(invocation: Invocation): ServiceManagerName {
	return flagValue(invocation, 'platform') as ServiceManagerName | undefined ?? system.serviceManager!;
}

export function getSupervision(invocation: Invocation): Supervision {
	const prompt = flagValue(invocation, 'prompt') ?? '';
	const envFile = flagValue(invocation, 'env-file');
	// XML has no way to write the other control characters.
	if (prompt.trim() === '' || /(?![\t\n\r])\p{Cc}/u.test(prompt)) {
		throw usageError({...invocation, words: []}, 'Say what the session is to do each time, in plain text: --prompt "…".');
	}

	return {
		prompt,
		envFile: envFile === undefined ? undefined : path.resolve(envFile),
		skipsPermissions: invocation.flags.has('dangerously-skip-permissions'),
		passedOn: invocation.passedOn,
	};
}

export function flagDuration(invocation: Invocation, name: string, shortest: string): number | undefined {
	const text = flagValue(invocation, name);
	const duration = text === undefined ? undefined : parseDuration(text) ?? -1;
	if (duration !== undefined && duration < parseDuration(shortest)!) {
		throw usageError({...invocation, words: []}, `--${name} takes a time of ${shortest} or more, such as 30m, 1h or 1d, not “${text}”.`);
	}

	return duration;
}
