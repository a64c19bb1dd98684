// Follows which sessions need the user, whatever view is open: to call the user, and to notice when they have looked.
import {second} from '../basics/time.js';
import {isAnyInView} from '../fleet/status/tmux-clients.js';
import type {FleetSession} from '../fleet/types.js';
import {needsYouText} from '../render/sessions/fleet-summary.js';
import {needText} from '../render/sessions/status-words.js';
import type {App} from './app.js';

// Tmux does not say when the user moves to a pane, so it is asked, for as long as a finished turn in one has not been seen.
const panePollInterval = 2 * second;
// Claude Code may say that it waits a moment before it writes the call that it waits for.
const transcriptLag = 2 * second;

export class NeedsWatcher {
	/** The needs that the user has been told of, or that were there at the start. The session's id maps to when its need began. */
	#known: Map<string, number | undefined> | undefined;
	#panePoll: NodeJS.Timeout | undefined;
	#lastPanes = '';
	#recheck: NodeJS.Timeout | undefined;
	#isStopped = false;

	constructor(private readonly app: App, private readonly shouldNotify: boolean) {}

	/** Call it once the index has caught up with a change, so that each session's question is known. */
	async check(): Promise<void> {
		const {ask, terminal} = this.app.host;
		const sessions = await ask('needsYou').catch(() => undefined);
		if (!sessions || this.#isStopped) {
			return;
		}

		const known = this.#known;
		const ready = known ? this.#holdBackUnexplained(sessions) : sessions;
		const added = known ? ready.filter(({id, need}) => !known.has(id) || known.get(id) !== need!.since) : [];
		// A need that has left is remembered, so that undoing a dismissal does not ring.
		this.#known = new Map([...known ?? [], ...ready.map(({id, need}) => [id, need!.since] as const)]);
		this.#watchPanes(sessions);
		if (this.shouldNotify) {
			terminal.setTitle(sessions.length > 0 ? `${needsYouText(sessions.length)} · ccmuster` : 'ccmuster');
			await (added.length > 0 && terminal.notify(added.map(session => `${session.title}: ${needText(session)}`)));
		}
	}

	stop(): void {
		this.#isStopped = true;
		clearInterval(this.#panePoll);
		clearTimeout(this.#recheck);
	}

	/** Leaves out the prompts whose command may be about to arrive, and checks again when their time is up. */
	#holdBackUnexplained(sessions: FleetSession[]): FleetSession[] {
		const isHeld = ({wait, pending}: FleetSession) => wait?.for !== 'dialog' && !pending && Math.abs(Date.now() - (wait?.since ?? 0)) < transcriptLag;
		clearTimeout(this.#recheck);
		this.#recheck = sessions.some(session => isHeld(session)) ? setTimeout(async () => this.check(), transcriptLag) : undefined;
		return sessions.filter(session => !isHeld(session));
	}

	#watchPanes(sessions: FleetSession[]): void {
		clearInterval(this.#panePoll);
		const places = sessions.flatMap(({need, process}) => need!.kind === 'unseen' ? process?.tmux ?? [] : []);
		this.#lastPanes = places.length > 0 ? this.#lastPanes : '';
		const poll = async () => {
			const panes = await this.app.host.ask('focusedPanes').catch(() => []);
			// A pane of another tmux server may have the same id. Its session stays unseen, and must not cause a refresh at every poll.
			const hasMoved = panes.join(' ') !== this.#lastPanes;
			this.#lastPanes = panes.join(' ');
			if (hasMoved && isAnyInView(places, panes)) {
				await this.app.refresh({kind: 'status'});
				await this.check();
			}
		};

		this.#panePoll = places.length > 0 ? setInterval(poll, panePollInterval) : undefined;
	}
}
