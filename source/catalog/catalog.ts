// The index of one or more Claude directories, as everything above sees it.
import {UserError, errorCode, reasonFor} from '../basics/errors.js';
import {statOf} from '../basics/files.js';
import {cacheHome, type Profile} from '../basics/profile.js';
import {isHousekeeping} from '../claude/user-text.js';
import type {FileEdit} from '../transcript/summarizer.js';
import type {Ending, Summary} from '../transcript/summary.js';
import {DatabaseError, isBusy, isDamage, writeObstacle} from './database.js';
import {dropIndex, indexFile} from './index-file.js';
import {hasNewest, writeNewest} from './newest.js';
import {isEmpty, makePlan} from './plan.js';
import {oneForEachId, type Session} from './session.js';
import {Shelf, type Skip} from './shelf.js';
import {isReplaced, openStore} from './store.js';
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

const mostAttempts = 5;

export class Catalog {
	shelves: Shelf[] = [];
	private merged: {revisions: string; sessions: Session[]} | undefined;
	/** The file last opened for each directory, whether or not that succeeded. */
	private readonly opened = new Map<Profile, string>();

	constructor(private readonly profiles: Profile[]) {}

	/** Runs `use` on the latest commit. A damaged index is dropped and `use` is run again, so it should refresh. */
	async use<Result>(use: () => Result | Promise<Result>): Promise<Result> {
		let isDamaged = false;
		for (let attempt = 1; ; attempt++) {
			try {
				await (isDamaged ? this.drop() : this.load());
				return await use();
			} catch (error) {
				// An index that another process drops under this one can fail in any way.
				const isOvertaken = error instanceof DatabaseError && [...this.opened].some(([profile, file]) => indexFile(profile) !== file);
				if (attempt === mostAttempts || !(isOvertaken || isBusy(error) || isDamage(error))) {
					throw explained(error);
				}

				isDamaged = !isOvertaken && isDamage(error);
				this.close();
			}
		}
	}

	async drop(): Promise<void> {
		this.close();
		for (const profile of this.reachable()) {
			dropIndex(this.opened.get(profile) ?? indexFile(profile));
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
			if (shelf.revision !== revision || !hasNewest(shelf.store.profile, shelf.revision)) {
				writeNewest(shelf.store.profile, shelf.sessions(), shelf.revision);
			}
		}

		return isChanged;
	}

	/** Newest first. The same array until the index changes. */
	sessions(): Session[] {
		const revisions = this.shelves.map(({revision}) => revision).join(' ');
		if (this.merged?.revisions !== revisions) {
			this.merged = {revisions, sessions: oneForEachId(this.shelves.flatMap(shelf => shelf.sessions()))};
		}

		return this.merged.sessions;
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

	/** The successful edits of every path that holds this text, in any ASCII case. SQLite knows no accents, so `withAccents` adds every path that has any. */
	edits(pathPart: string, {withAccents = false} = {}): Edit[] {
		type Row = [file: number, path: string, callId: string, start: number, timestamp?: number, origin?: string];
		const sql = 'SELECT json_group_array(json_array(file, path, call, start, time, origin)) AS json FROM edits WHERE instr(lower(path), lower(?)) OR (? AND path GLOB \'*[^ -~]*\')';
		return this.shelves.flatMap(shelf => shelf.store.database.json<Row[]>(sql, pathPart, Number(withAccents))!.flatMap(([id, path, callId, start, timestamp, origin]) => {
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
		const sql = 'SELECT json_group_array(json_object(\'text\', text, \'timestamp\', time)) AS json FROM (SELECT * FROM prompts WHERE session = ? ORDER BY id)';
		return shelf?.store.database.json(sql, id) ?? [];
	}

	/** Of a session or a run, by its transcript. */
	summaryOf(path: string): Summary | undefined {
		return this.shelves.flatMap(shelf => [...shelf.files.values()].flatMap(file => (file.path === path ? shelf.summaryOf(file) : undefined) ?? []))[0];
	}

	skipped(): Skip[] {
		return this.shelves.flatMap(shelf => shelf.skipped());
	}

	close(): void {
		this.merged = undefined;
		for (const {store} of this.shelves.splice(0)) {
			store.database.close();
		}
	}

	private async load(): Promise<void> {
		const reachable = this.reachable();
		if (reachable.length !== this.shelves.length || this.shelves.some(({store}) => isReplaced(store))) {
			this.close();
			this.opened.clear();
			for (const profile of reachable) {
				const file = indexFile(profile);
				this.opened.set(profile, file);
				this.shelves.push(new Shelf(await openStore(profile, file)));
			}
		}

		for (const shelf of this.shelves) {
			shelf.load();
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
