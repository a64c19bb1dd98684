import process from 'node:process';
import {Catalog, type Progress} from '../catalog/catalog.js';
import {syncPins} from '../fleet/pins.js';
import {progressLine} from '../render/progress.js';
import {paint, paletteFor} from '../render/text.js';
import type {Invocation} from './command.js';

// A refresh that is over sooner than this is not worth a word.
const quietMilliseconds = 300;
const logIntervalMilliseconds = 5000;

/** Opens the index and brings it up to date. `use` runs again if the index proves damaged, so it should not print. */
export async function withCatalog<Result>({profiles, flags}: Pick<Invocation, 'profiles' | 'flags'>, use: (catalog: Catalog) => Result | Promise<Result>): Promise<Result> {
	const catalog = new Catalog(profiles);
	let attempts = 0;
	try {
		return await catalog.use(async () => {
			if (flags.has('rebuild') && attempts === 0) {
				await catalog.drop();
			}

			if (attempts++ > 0 || !flags.has('no-refresh')) {
				syncPins(profiles);
				await refreshWithProgress(catalog);
			}

			return use(catalog);
		});
	} finally {
		catalog.close();
	}
}

async function refreshWithProgress(catalog: Catalog): Promise<void> {
	const {stderr} = process;
	const palette = paletteFor(stderr);
	let nextAt = performance.now() + (palette === 'plain' ? logIntervalMilliseconds : quietMilliseconds);
	let isShown = false;
	const show = (progress: Progress) => {
		if (performance.now() >= nextAt) {
			isShown = true;
			nextAt = performance.now() + (palette === 'plain' ? logIntervalMilliseconds : 0);
			stderr.write(palette === 'plain' ? `${paint(progressLine(progress), palette)}\n` : `\r${paint(progressLine(progress), palette)}\u001B[K`);
		}
	};

	try {
		await catalog.refresh(show);
	} finally {
		if (isShown && palette !== 'plain') {
			stderr.write('\r\u001B[K');
		}
	}
}
