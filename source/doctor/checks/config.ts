import {configPath} from '../../config/config-file.js';
import {findConfigErrors} from '../../config/config.js';
import type {Finding} from '../finding.js';

/** Mistakes in ccmuster's own configuration file. They matter most to a restore at login, where nobody sees the error. */
export function checkConfig(): Finding[] {
	return findConfigErrors().map(({problem, hint, line}) => ({
		check: 'config-invalid',
		severity: 'error',
		path: configPath(),
		line,
		message: `In ccmuster’s configuration, ${problem}. Listing, resuming and restoring fail until that is mended.`,
		fix: hint,
	}));
}
