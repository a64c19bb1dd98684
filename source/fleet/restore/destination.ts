import {readConfig} from '../../config/config.js';
import {findProgram} from '../../platform/shell.js';

export type RestoreDestination = {layout: 'single' | 'original'} | {openCommand: string[]};

/** Where sessions will open. Without tmux or `openCommand` there is nowhere, and their commands are printed. */
export function chooseDestination({layout, withoutTmux = false}: {layout?: string; withoutTmux?: boolean} = {}): RestoreDestination | undefined {
	const {restoreLayout, openCommand} = readConfig();
	if (withoutTmux || findProgram('tmux') === undefined) {
		return openCommand && {openCommand};
	}

	return {layout: (layout ?? restoreLayout) === 'original' ? 'original' : 'single'};
}
