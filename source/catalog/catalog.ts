// The way in to the SQLite indexes of one or more Claude directories: opening them, refreshing them and reading sessions from them.
import {UserError, errorCode, describeError} from '../basics/errors.js';
import {statIfExists} from '../basics/files.js';
import {cacheHome, type Profile} from '../config/profile.js';
import type {Summary} from '../transcript/summary.js';
import {bestCopies, newestFirst, type Card} from './card.js';
import {DatabaseError, isBusy, isDamage, describeWriteFailure} from './database.js';
import {hasClockJumped} from './index-clock.js';
import {dropIndex, indexFile} from './index-file.js';
import {removeAbandonedIndexes, removeOlderReleasesIndexes} from './other-indexes.js';
import {IndexReader, type IndexedEdit, type SubagentRun, type SkippedFile} from './read/index-reader.js';
import {refreshIndex, saveNewest, type Progress} from './write/refresh-index.js';
import type {SessionActivity, Session} from './session.js';
import {LockedError, isReplaced, openStore} from './index-store.js';

export type {IndexedEdit} from './read/index-reader.js';
export type {Progress} from './write/refresh-index.js';

/** `project` is absent for a directory that sessions only passed through. */
type Directory = {claudeDir: string; cwd: string; project?: string};

type LoadedCards = {revisions: string; cards: Card[]; byId?: Map<string, Card>; sessions?: Session[]};

const maxAttempts = 5;

export class Catalog {
	readers: IndexReader[] = [];
	private loaded: LoadedCards | undefined;
	/** The file last opened for each directory, whether or not that succeeded. */
	private readonly opened = new Map<Profile, string>();

	constructor(readonly profiles: Profile[]) {}

	/**
	Runs `use` on the index's latest commit. If the index turns out to be damaged, it is dropped and `use` runs again on an empty one, so
	`use` should refresh.
	*/
	async use<Result>(use: () => Result | Promise<Result>, {isRebuilt = false} = {}): Promise<Result> {
		let isDamaged = isRebuilt;
		for (let attempt = 1; ; attempt++) {
			try {
				await (isDamaged ? this.drop() : this.load());
				return await use();
			} catch (error) {
				// If another process has dropped the index meanwhile, as `index --rebuild` does, any error may follow. Open the new one and
				// try again.
				const isOvertaken = error instanceof DatabaseError && [...this.opened].some(([profile, file]) => indexFile(profile) !== file);
				if (attempt === maxAttempts || !(isOvertaken || isBusy(error) || isDamage(error))) {
					throw toIndexWriteError(error) ?? error;
				}

				isDamaged = !isOvertaken && isDamage(error);
				this.close();
			}
		}
	}

	/**
	Brings the indexes up to date. Only a thorough refresh notices a change to the subagent runs of a session that is neither recent nor
	open.
	*/
	async refresh(onProgress: (progress: Progress) => void, {isThorough = false} = {}): Promise<void> {
		if (this.readers.some(({store}) => hasClockJumped(store))) {
			await this.drop();
		}

		for (const reader of this.readers) {
			const {revision} = reader;
			while (!await refreshIndex(reader, onProgress, isThorough)) {
				onProgress({kind: 'waiting'});
			}

			removeAbandonedIndexes(reader.store.profile.cacheDir);
			reader.catchUp();
			if (reader.revision !== revision || isThorough) {
				await saveNewest(reader);
			}
		}
	}

	/** One card for each session, newest first. It gives the same array until the index changes. */
	cards(): Card[] {
		return this.current().cards;
	}

	findCard(id: string): Card | undefined {
		const loaded = this.current();
		if (!loaded.byId) {
			loaded.byId = new Map();
			for (const card of loaded.cards) {
				loaded.byId.set(card.id, card);
			}
		}

		return loaded.byId.get(id);
	}

	/** Every session, newest first. It takes long on a large fleet, so a search asks for cards. */
	sessions(): Session[] {
		const loaded = this.current();
		loaded.sessions ??= this.loadSessions(loaded.cards);
		return loaded.sessions;
	}

	loadSessions(cards: Card[]): Session[] {
		const sessions = this.readers.flatMap(reader => reader.sessions(cards.filter(card => this.getReader(card) === reader).map(({key}) => key)));
		const byId = new Map(sessions.map(session => [session.id, session]));
		return cards.flatMap(({id}) => byId.get(id) ?? []);
	}

	withIds(ids: Iterable<string>): Session[] {
		return this.loadSessions([...ids].flatMap(id => this.findCard(id) ?? []));
	}

	/** The mtime of every transcript in one Claude directory, newest first. */
	modifiedTimes(claudeDir: string): number[] {
		return this.getReader({claudeDir})?.modifiedTimes() ?? [];
	}

	modifiedSince(claudeDir: string, time: number): SessionActivity[] {
		const sessions = this.getReader({claudeDir})?.modifiedSince(time) ?? [];
		return this.readers.length > 1 ? sessions.filter(({id}) => this.findCard(id)?.claudeDir === claudeDir) : sessions;
	}

	findProject(card: Card): string | undefined {
		return card.cwd === '' ? undefined : this.getReader(card)!.findProject(card.cwd);
	}

	/** Each directory that a session started in or passed through. */
	directories(): Directory[] {
		return this.readers.flatMap(reader => {
			const {claudeDir} = reader.store.profile;
			const started = new Set(reader.facetValues('cwd'));
			return [
				...[...started].map(cwd => ({claudeDir, cwd, project: reader.findProject(cwd)})),
				...reader.facetValues('visited').filter(cwd => !started.has(cwd)).map(cwd => ({claudeDir, cwd})),
			];
		});
	}

	runs(): SubagentRun[] {
		return this.readers.flatMap(reader => reader.runs());
	}

	/** The successful edits of every path that holds this text, in any ASCII case. SQLite knows no accents, so `withAccents` adds every path that has any. */
	edits(pathPart: string, {withAccents = false} = {}): IndexedEdit[] {
		const condition = 'NOT isRead AND (instr(lower(edits.path), lower(?)) OR (? AND edits.path GLOB \'*[^ -~]*\'))';
		return this.readers.flatMap(reader => reader.edits(condition, pathPart, Number(withAccents)));
	}

	/** The successful reads of memory files. */
	reads(): IndexedEdit[] {
		return this.readers.flatMap(reader => reader.edits('isRead'));
	}

	/** The prompts of a session that history.jsonl holds. */
	loadPrompts(session: Pick<Session, 'id' | 'claudeDir'>): Array<{text: string; timestamp: number}> {
		return this.getReader(session)?.loadPrompts(session.id) ?? [];
	}

	/** The summary of a session or a subagent run, by the path of its transcript. */
	loadSummary(path: string): Summary | undefined {
		return this.readers.flatMap(reader => reader.loadSummary(path) ?? [])[0];
	}

	skipped(): SkippedFile[] {
		return this.readers.flatMap(reader => reader.skipped());
	}

	getReader({claudeDir}: {claudeDir: string}): IndexReader | undefined {
		return this.readers.find(({store}) => store.profile.claudeDir === claudeDir);
	}

	close(): void {
		this.loaded = undefined;
		for (const {store} of this.readers.splice(0)) {
			store.database.close();
		}
	}

	private current(): LoadedCards {
		const revisions = this.readers.map(({revision}) => revision).join(' ');
		if (this.loaded?.revisions !== revisions) {
			const copies = this.readers.map(reader => reader.cards());
			const cards = (copies.length === 1 ? copies[0]! : bestCopies(copies.flat())).sort(newestFirst);
			for (let index = 0; index < cards.length; index++) {
				cards[index]!.index = index;
			}

			this.loaded = {revisions, cards};
		}

		return this.loaded;
	}

	private async drop(): Promise<void> {
		this.close();
		for (const profile of this.reachableProfiles()) {
			dropIndex(this.opened.get(profile) ?? indexFile(profile));
			removeOlderReleasesIndexes(profile.cacheDir);
		}

		await this.load();
	}

	private async load(): Promise<void> {
		const reachableProfiles = this.reachableProfiles();
		if (reachableProfiles.length !== this.readers.length || this.readers.some(({store}) => isReplaced(store))) {
			this.close();
			this.opened.clear();
			for (const profile of reachableProfiles) {
				const file = indexFile(profile);
				this.opened.set(profile, file);
				this.readers.push(new IndexReader(await openStore(profile, file)));
			}
		}

		for (const reader of this.readers) {
			reader.catchUp();
		}
	}

	// The index of a directory that is not mounted is left as it is.
	private reachableProfiles(): Profile[] {
		return this.profiles.filter(({claudeDir}) => statIfExists(claudeDir)?.isDirectory());
	}
}

/** Turns an error that only means that the index cannot be written just now into one for the user. Gives undefined for any other. */
export function toIndexWriteError(error: unknown): UserError | undefined {
	if (error instanceof LockedError) {
		return error;
	}

	const isInCache = error instanceof Error && 'path' in error && cacheHome().startsWith(String(error.path).slice(0, cacheHome().length));
	const obstacle = isInCache && errorCode(error) ? describeError(error) : describeWriteFailure(error);
	const advice = 'Mend that, or set XDG_CACHE_HOME to another folder. The index is only a cache, and no session is harmed.';
	return obstacle === undefined ? undefined : new UserError(`Cannot write the index in ${cacheHome()}: ${obstacle}.`, advice);
}
