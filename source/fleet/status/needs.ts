// Gathers what the rule in need-rule.ts asks for, and leaves out what the user has seen or dismissed.
import type {Session} from '../../catalog/session.js';
import type {PidFile} from '../../claude/state/pid-files.js';
import type {Profile} from '../../config/profile.js';
import {isInFuture} from '../../platform/clock.js';
import {openJournal, restoredMidTurnAt} from '../restore/journal.js';
import {locatePane} from '../tmux.js';
import type {LiveProcess, Need, SessionSource, Wait} from '../types.js';
import {findNeed} from './need-rule.js';
import {isSettled, markSeen, readFirstRun} from './seen.js';
import {isAnyInView, listFocusedPanes} from './tmux-clients.js';

type Sources = {source: SessionSource; pidFiles: PidFile[]; live: Map<string, LiveProcess>; waits: Map<string, Wait>; now: number};

export class Needs {
	readonly #firstRun: ReturnType<typeof readFirstRun>;
	/** The finished turns whose panes are on screen, by session id. */
	readonly #inView = new Map<string, Need>();
	#visiblePanes: string[] | undefined;
	#ids: string[] | undefined;

	constructor(private readonly profile: Profile, private readonly sources: Sources) {
		this.#firstRun = readFirstRun(profile, sources.now);
	}

	of(session: Session): Need | undefined {
		const {live, waits, pidFiles} = this.sources;
		const {id} = session;
		const process = live.get(id);
		if (!process && !waits.has(id)) {
			return undefined;
		}

		const pidFile = pidFiles.find(({pid, sessionId}) => pid === process?.pid && sessionId === id);
		const openedAt = isInFuture(pidFile?.startedAt) ? 0 : pidFile?.startedAt ?? 0;
		const need = findNeed(session, {
			wait: waits.get(id),
			pidFile,
			restoredAt: restoredMidTurnAt(openJournal(this.profile.dataDir), id),
			unseenFrom: Math.max(this.#firstRun.at, openedAt),
		});
		if (!need || isSettled(this.profile, id, need)) {
			return undefined;
		}

		if (need.kind === 'unseen' && this.#isInView(process!)) {
			this.#inView.set(id, need);
			return undefined;
		}

		return need;
	}

	ids(): string[] {
		const {source, live, waits} = this.sources;
		const candidates = [...new Set([...live.keys(), ...waits.keys()])];
		this.#ids ??= (candidates.length > 0 ? source.withIds(candidates) : []).filter(session => this.of(session)).map(({id}) => id);
		return this.#ids;
	}

	/** Saves which turns were in view, so that they do not come back when the user moves to another window. */
	record(): void {
		this.#firstRun.record();
		this.ids();
		for (const [id, need] of this.#inView) {
			markSeen(this.profile, id, need);
		}
	}

	#isInView(process: LiveProcess): boolean {
		if (process.tmux === undefined) {
			return false;
		}

		this.#visiblePanes ??= listFocusedPanes();
		return isAnyInView([process.tmux], this.#visiblePanes) && locatePane(process) !== undefined;
	}
}
