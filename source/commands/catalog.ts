import process from 'node:process';
import {Catalog, type Progress} from '../catalog/catalog.js';
import {refreshIfPossible} from '../engine/refresh.js';
import {progressLine} from '../render/sessions/progress.js';
import {paint, paletteFor} from '../render/text/line.js';
import type {Invocation} from './command.js';
import {warn} from './output.js';

// A refresh that is over sooner than this is not worth a word.
const quietMilliseconds = 300;
const logIntervalMilliseconds = 5000;

/**
Opens the index and brings it up to date. `use` runs again if the index proves damaged, so it should not print.
It is told whether the index now agrees with the disk. With `isThorough`, it must.
*/
export async function withCatalog<Result>(
	{profiles, flags}: Pick<Invocation, 'profiles' | 'flags'>,
	use: (catalog: Catalog, isCurrent: boolean) => Result | Promise<Result>,
	{isThorough = false} = {},
): Promise<Result> {
	const catalog = new Catalog(profiles);
	let attempts = 0;
	try {
		return await catalog.use(async () => {
			const shouldRefresh = attempts++ > 0 || !flags.has('no-refresh');
			return use(catalog, shouldRefresh && await refresh(catalog, isThorough));
		}, {isRebuilt: flags.has('rebuild')});
	} finally {
		catalog.close();
	}
}

async function refresh(catalog: Catalog, isThorough: boolean): Promise<boolean> {
	const obstacle = await withProgress(async show => refreshIfPossible(catalog, show, isThorough));
	if (obstacle && isThorough) {
		throw obstacle;
	}

	if (obstacle) {
		warnOfStaleIndex(obstacle);
	}

	return obstacle === undefined;
}

export function warnOfStaleIndex({message}: {message: string}): void {
	warn(`${message} This answer may be out of date.`);
}

/** Shows on stderr how far the indexing has come, while `work` lasts. */
export async function withProgress<Result>(work: (show: (progress: Progress) => void) => Promise<Result>): Promise<Result> {
	const startedAt = Date.now();
	let shownAt = startedAt;
	let isOnScreen = false;
	// Even asking about stderr sets it up, which a quick refresh should not pay for.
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
