import type {UserError} from '../basics/errors.js';
import {toIndexWriteError, type Catalog, type Progress} from '../catalog/catalog.js';
import {syncPins} from '../fleet/pins/pins.js';

/** Brings pins and the index up to date. If the index cannot be written but can still answer, it gives the reason instead of failing. */
export async function refreshIfPossible(catalog: Catalog, onProgress: (progress: Progress) => void, isThorough = false): Promise<UserError | undefined> {
	try {
		syncPins(catalog.profiles);
		await catalog.refresh(onProgress, {isThorough});
		return undefined;
	} catch (error) {
		const obstacle = toIndexWriteError(error);
		if (!obstacle || catalog.cards().length === 0) {
			throw error;
		}

		return obstacle;
	}
}
