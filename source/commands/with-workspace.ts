import process from 'node:process';
import type {Progress} from '../catalog/catalog.js';
import {Workspace} from '../engine/workspace.js';
import {progressLine} from '../render/sessions/progress.js';
import {paint, paletteFor} from '../render/text/line.js';
import type {Invocation} from './command.js';
import {warn} from './output.js';

// Progress is shown only for a refresh that lasts longer than this.
const quietMilliseconds = 300;
const logIntervalMilliseconds = 5000;

type Options = {
	/** The refresh looks at every file, and the command fails if the index cannot be written. */
	isThorough?: boolean;
	/** For a command that looks at the fleet anyway, so that it costs nothing more. */
	recordsInterruptions?: boolean;
};

/** Opens a workspace for one command, and brings its index up to date. `work` runs again if the index proves damaged, so it should not print. */
export async function withWorkspace<Result>(
	{profiles, flags}: Pick<Invocation, 'profiles' | 'flags'>,
	work: (workspace: Workspace) => Result | Promise<Result>,
	options: Options = {},
): Promise<Result> {
	const workspace = new Workspace(profiles);
	let attempts = 0;
	try {
		return await workspace.use(async () => {
			// On a second attempt the damaged index has been dropped, and must be filled even under --no-refresh.
			if (attempts++ > 0 || !flags.has('no-refresh')) {
				await refresh(workspace, options);
			}

			return work(workspace);
		}, {isRebuilt: flags.has('rebuild')});
	} finally {
		workspace.close();
	}
}

async function refresh(workspace: Workspace, {isThorough, recordsInterruptions}: Options): Promise<void> {
	const writeError = await withProgress(async onProgress => workspace.refresh({onProgress, isThorough}));
	if (writeError && isThorough) {
		throw writeError;
	}

	if (writeError) {
		warnOfStaleIndex(writeError);
	} else if (recordsInterruptions) {
		workspace.recordInterruptions();
	}
}

export function warnOfStaleIndex({message}: {message: string}): void {
	warn(`${message} This answer may be out of date.`);
}

/** Shows on stderr how far the indexing has come, while `work` lasts. */
export async function withProgress<Result>(work: (show: (progress: Progress) => void) => Promise<Result>): Promise<Result> {
	const startedAt = Date.now();
	let shownAt = startedAt;
	let isOnScreen = false;
	// Node opens process.stderr on first use, which takes time, so a quick refresh leaves it untouched.
	const show = (progress: Progress) => {
		const now = Date.now();
		const palette = now - startedAt < quietMilliseconds ? undefined : paletteFor(process.stderr);
		if (palette && (palette !== 'plain' || now - shownAt >= logIntervalMilliseconds)) {
			const text = paint(progressLine(progress), palette);
			process.stderr.write(palette === 'plain' ? `${text}\n` : `\r${text}\u001B[K`);
			[shownAt, isOnScreen] = [now, palette !== 'plain'];
		}
	};

	try {
		return await work(show);
	} finally {
		if (isOnScreen) {
			process.stderr.write('\r\u001B[K');
		}
	}
}
