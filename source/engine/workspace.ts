// The one way in to the data. A command, the MCP server, the picker's engine and its indexer each open a workspace.
import type {UserError} from '../basics/errors.js';
import {Catalog, toIndexWriteError, type Progress} from '../catalog/catalog.js';
import type {Profile} from '../config/profile.js';
import {syncPins} from '../fleet/pins/pins.js';
import {ConfigReader} from '../memory/config-reader.js';
import {Searcher} from './searcher.js';

type UseOptions = {
	/** Drops the index first. */
	isRebuilt?: boolean;
	/** Work that is cancelled while it waits for its turn never starts. */
	signal?: AbortSignal;
};

type RefreshOptions = {
	onProgress?: (progress: Progress) => void;
	/** Also looks at the subagent runs of old sessions, which a usual refresh skips. */
	isThorough?: boolean;
	/** Stops at the end of a batch. What has been indexed by then is kept. */
	signal?: AbortSignal;
};

export class Workspace {
	readonly catalog: Catalog;
	readonly searcher: Searcher;
	#queue: Promise<unknown> = Promise.resolve();

	constructor(readonly profiles: Profile[], createSearcher = (catalog: Catalog) => new Searcher(catalog)) {
		this.catalog = new Catalog(profiles);
		this.searcher = createSearcher(this.catalog);
	}

	/**
	Runs `work` with the index open. Everything else here must be used inside it.
	Calls take turns, so that the index is never reloaded in the middle of one. If the index proves damaged, it is dropped and `work` runs again.
	*/
	async use<Result>(work: () => Result | Promise<Result>, {isRebuilt, signal}: UseOptions = {}): Promise<Result> {
		const result = this.#queue.then(async () => {
			signal?.throwIfAborted();
			return this.catalog.use(work, {isRebuilt});
		});
		this.#queue = result.catch(() => undefined);
		return result;
	}

	/** Brings pins and the index up to date. If the index cannot be written but can still answer, this returns the reason instead of throwing it. */
	async refresh({onProgress, isThorough, signal}: RefreshOptions = {}): Promise<UserError | undefined> {
		const afterBatch = (progress: Progress) => {
			signal?.throwIfAborted();
			onProgress?.(progress);
		};

		try {
			syncPins(this.profiles);
			await this.catalog.refresh(afterBatch, {isThorough});
			return undefined;
		} catch (error) {
			const writeError = toIndexWriteError(error);
			if (!writeError || this.catalog.cards().length === 0) {
				throw error;
			}

			return writeError;
		} finally {
			this.searcher.noticeChange();
		}
	}

	/**
	Writes the sessions that look interrupted into the journal, because the next launch of Claude Code erases the evidence.
	Call it only while the index agrees with the disk.
	*/
	recordInterruptions(): void {
		this.searcher.fleet().record();
	}

	/** A fresh view of Claude Code's settings, agents and memory folders, in the directories that sessions ran in. */
	configReader(): ConfigReader {
		return new ConfigReader(this);
	}

	close(): void {
		this.catalog.close();
	}
}
