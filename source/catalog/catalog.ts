// The index of one or more Claude directories, as everything above sees it.
import {UserError, errorCode, reasonFor} from '../basics/errors.js';
import {statOf} from '../basics/files.js';
import {cacheHome, type Profile} from '../basics/profile.js';
import {isHousekeeping} from '../claude/user-text.js';
import type {FileEdit} from '../transcript/summarizer.js';
import type {Ending, Summary} from '../transcript/summary.js';
import {isDamage, writeObstacle} from './database.js';
import {hasNewest, writeNewest} from './newest.js';
import {isEmpty, makePlan} from './plan.js';
import {oneForEachId, type Session} from './session.js';
import {Shelf, type Skip} from './shelf.js';
import {dropIndex, isReplaced, openStore} from './store.js';
import {OvertakenError, Writer} from './writer.js';

export type Progress = {kind: 'waiting'} | {kind: 'reading'; done: number; total: number};

/** A subagent's run. */
export type Run = {
	sessionId: string;
	claudeDir: string;
	path: string;
	agent?: string;
	description?: string;
	cwds: string[];
	startedAt?: number;
	lastActiveAt?: number;
	ending?: Ending;
};

/** `transcript` is the file that holds the call: the session's own, or one of its runs. */
export type Edit = FileEdit & {sessionId: string; transcript: string; claudeDir: string};

export class Catalog {
	shelves: Shelf[] = [];
	private merged: Session[] | undefined;

	constructor(private readonly profiles: Profile[]) {}

	/** Runs `use` on the latest commit. A damaged index is dropped and `use` is run again, so it should refresh. */
	async use<Result>(use: () => Result | Promise<Result>): Promise<Result> {
		try {
			try {
				await this.load();
				return await use();
			} catch (error) {
				if (!isDamage(error)) {
					throw error;
				}

				await this.drop();
				return await use();
			}
		} catch (error) {
			throw explained(error);
		}
	}

	async drop(): Promise<void> {
		// One that another process has already replaced is sound.
		const replaced = new Set(this.shelves.filter(({store}) => isReplaced(store)).map(({store}) => store.profile));
		this.close();
		for (const profile of this.reachable().filter(profile => !replaced.has(profile))) {
			dropIndex(profile);
		}

		await this.load();
	}

	/** Returns whether the index has changed. */
	async refresh(onProgress: (progress: Progress) => void): Promise<boolean> {
		let isChanged = false;
		for (const shelf of this.shelves) {
			const {revision} = shelf;
			while (!await refreshShelf(shelf, onProgress)) {
				onProgress({kind: 'waiting'});
			}

			shelf.load();
			isChanged ||= shelf.revision !== revision;
			if (shelf.revision !== revision || !hasNewest(shelf.store.profile)) {
				this.merged = undefined;
				writeNewest(shelf.store.profile, shelf.sessions());
			}
		}

		return isChanged;
	}

	/** Newest first. The same array until the index changes. */
	sessions(): Session[] {
		this.merged ??= oneForEachId(this.shelves.flatMap(shelf => shelf.sessions()));
		return this.merged;
	}

	runs(): Run[] {
		return this.shelves.flatMap(shelf => shelf.filesWithSummaries('run').flatMap(file => {
			const summary = shelf.summaryOf(file);
			const sessionId = shelf.ownerOf(file);
			if (!summary || sessionId === undefined || isHousekeeping(summary.firstPrompt ?? '')) {
				return [];
			}

			const {agent, description, cwds, startedAt, lastActiveAt, ending} = summary;
			return {sessionId, claudeDir: shelf.store.profile.claudeDir, path: file.path, agent, description, cwds, startedAt, lastActiveAt, ending};
		}));
	}

	/** The successful edits of every path that holds this text, in any ASCII case. */
	edits(pathPart: string): Edit[] {
		type Row = [file: number, path: string, callId: string, start: number, timestamp?: number, origin?: string];
		const sql = 'SELECT json_group_array(json_array(file, path, call, start, time, origin)) AS json FROM edits WHERE instr(lower(path), lower(?))';
		return this.shelves.flatMap(shelf => shelf.store.database.json<Row[]>(sql, pathPart)!.flatMap(([id, path, callId, start, timestamp, origin]) => {
			const file = shelf.files.get(id);
			const sessionId = file && shelf.ownerOf(file);
			return file && sessionId !== undefined
				? {path, callId, start, timestamp: timestamp ?? undefined, origin: origin ?? undefined, sessionId, transcript: file.path, claudeDir: shelf.store.profile.claudeDir}
				: [];
		}));
	}

	/** What the history holds of a session. */
	promptsOf({id, claudeDir}: Pick<Session, 'id' | 'claudeDir'>): Array<{text: string; timestamp: number}> {
		const shelf = this.shelves.find(({store}) => store.profile.claudeDir === claudeDir);
		return shelf?.store.database.rows('SELECT text, time AS timestamp FROM prompts WHERE session = ? ORDER BY id', id) ?? [];
	}

	/** Of a session or a run, by its transcript. */
	summaryOf(path: string): Summary | undefined {
		return this.shelves.flatMap(shelf => [...shelf.files.values()].flatMap(file => (file.path === path && shelf.summaryOf(file)) || []))[0];
	}

	skipped(): Skip[] {
		return this.shelves.flatMap(shelf => shelf.skipped());
	}

	close(): void {
		for (const {store} of this.shelves.splice(0)) {
			store.database.close();
		}
	}

	private async load(): Promise<void> {
		const reachable = this.reachable();
		if (reachable.length !== this.shelves.length || this.shelves.some(({store}) => isReplaced(store))) {
			this.close();
			this.merged = undefined;
			for (const profile of reachable) {
				this.shelves.push(new Shelf(await openStore(profile)));
			}
		}

		if (this.shelves.filter(shelf => shelf.load()).length > 0) {
			this.merged = undefined;
		}
	}

	// The index of a directory that is not mounted is left as it is.
	private reachable(): Profile[] {
		return this.profiles.filter(({claudeDir}) => statOf(claudeDir)?.isDirectory());
	}
}

/** Returns false if another process took over part of the way. */
async function refreshShelf(shelf: Shelf, onProgress: (progress: Progress) => void): Promise<boolean> {
	const {store} = shelf;
	const currentPlan = () => makePlan(store, [...shelf.files.values()]);
	shelf.load();
	const plan = currentPlan();
	if (isEmpty(plan)) {
		return true;
	}

	const {applyPlan} = await import('./refresh.js');
	const writer = new Writer(store, () => {
		onProgress({kind: 'waiting'});
	});
	try {
		await writer.begin();
		await applyPlan(store, writer, shelf.load() ? currentPlan() : plan, (done, total) => {
			onProgress({kind: 'reading', done, total});
		});
		writer.commit();
		return true;
	} catch (error) {
		writer.abandon();
		if (error instanceof OvertakenError) {
			return false;
		}

		throw error;
	}
}

function explained(error: unknown): unknown {
	const isInCache = error instanceof Error && 'path' in error && cacheHome().startsWith(String(error.path).slice(0, cacheHome().length));
	const obstacle = isInCache && errorCode(error) ? reasonFor(error) : writeObstacle(error);
	return obstacle === undefined
		? error
		: new UserError(`Cannot write the index in ${cacheHome()}: ${obstacle}.`, 'Mend that, or set XDG_CACHE_HOME to another folder. The index is only a cache, and no session is harmed.');
}
