// What can be done to a session, from the list and from the reader alike.
import os from 'node:os';
import path from 'node:path';
import {UserError} from '../../basics/errors.js';
import {statOf} from '../../basics/files.js';
import {findClaude, launchFor, obstacleTo, shellCommand, type Obstacle, type ResumeRequest} from '../../fleet/launch.js';
import {shellWords} from '../../fleet/shell.js';
import type {FleetSession} from '../../fleet/types.js';
import {formatPath} from '../../render/format.js';
import type {App} from '../app.js';
import {fieldOf} from '../field.js';
import {currentSession, isCaughtUp} from '../state.js';
import type {Handler, Handlers} from './handlers.js';

export const sessionHandlers = {
	accept: withSession(async (app, session) => resume(app, {session})),
	fork: withSession(async (app, session) => fork(app, {session})),
	rename: withSession(async (app, session) => {
		const name = await app.prompt(`Resume “${session.title}” under a new name`, 'Claude Code keeps the name, and the session stays the same one.', fieldOf(session.name ?? ''));
		if (name) {
			await resume(app, {session, name});
		}
	}),
	copyCommand: withSession((app, session) => {
		// A kept transcript has to be put back first, which only we can do.
		const {passedOn} = app.host;
		const command = session.isKept ? shellWords(['ccmuster', 'resume', session.id, '--claude-dir', session.claudeDir]) : shellCommand(launchFor({session, passedOn}));
		app.host.terminal.copy(command);
		app.say(`Copied: ${command}`);
	}),
	pin: withSession(async (app, session) => {
		await (session.isPinned ? unpin(app, session) : pin(app, session));
		await app.host.onStale();
	}),
} satisfies Handlers;

function withSession(act: (app: App, session: FleetSession) => void | Promise<void>): Handler {
	return async app => {
		const shown = currentSession(app.state);
		if (!shown) {
			throw new UserError('That key acts on a session, and none is selected.', '');
		}

		// It may have been opened or closed elsewhere since the list was drawn.
		await app.host.ask('noticeChange', isCaughtUp(app.state));
		const known = await app.host.ask('session', shown.id);
		if (!known && shown.path !== undefined && !statOf(shown.path)) {
			throw new UserError('This session is gone: its transcript was deleted.', '');
		}

		const session = known ?? shown;
		if (session.state === 'expired') {
			throw new UserError('This session has expired: Claude Code deleted its transcript.', '');
		}

		await act(app, session);
	};
}

type Wish = Omit<ResumeRequest, 'passedOn'>;

async function resume(app: App, wish: Wish): Promise<void> {
	const request = {...wish, passedOn: app.host.passedOn};
	const obstacle = obstacleTo(request);
	if (obstacle?.kind === 'already-open') {
		await askAboutOpen(app, wish, obstacle);
	} else if (obstacle?.kind === 'directory-gone') {
		await askAboutDirectory(app, wish, obstacle);
	} else {
		launch(app, request);
	}
}

function launch(app: App, request: ResumeRequest): void {
	// Found out here, a missing `claude` does not cost the user their search.
	if (!app.state.isDemo) {
		findClaude();
	}

	app.host.finish({kind: 'resume', request});
}

async function fork(app: App, wish: Wish): Promise<void> {
	const {title, name} = wish.session;
	const text = 'The fork is a new session that starts from a copy of this one. What is its name?';
	const answer = await app.prompt(`Fork “${title}”`, text, fieldOf(''));
	if (answer !== undefined) {
		// Without a name of its own it would inherit its parent's, and the two could not be told apart.
		await resume(app, {...wish, fork: true, name: answer || (name && `${name} (fork)`)});
	}
}

async function askAboutOpen(app: App, wish: Wish, {process, pane}: Extract<Obstacle, {kind: 'already-open'}>): Promise<void> {
	const text = `It is ${process.status} in process ${process.pid}. Two processes on one session drift apart, and one side’s turns are lost.`;
	const chosen = await app.choose<() => unknown>(`“${wish.session.title}” is already open`, text, [
		...pane === undefined ? [] : [['Go to its tmux pane', () => app.host.finish({kind: 'jump', pane})] as [string, () => void]],
		['Fork it', async () => fork(app, wish)],
		['Resume it here all the same', async () => resume(app, {...wish, session: {...wish.session, process: undefined}})],
	]);
	await chosen?.();
}

async function askAboutDirectory(app: App, wish: Wish, {directory, alternatives}: Extract<Obstacle, {kind: 'directory-gone'}>): Promise<void> {
	const title = directory === undefined ? 'This session records no directory' : `${formatPath(directory)} is not there`;
	const chosen = await app.choose(title, 'Claude Code would work in whichever directory it is started in. Resume in:', [
		...alternatives.map((alternative): [string, string] => [formatPath(alternative), alternative]),
		['Another directory…', ''],
	]);
	const cwd = chosen === '' ? await app.prompt('Resume in which directory?', 'Type its path.', fieldOf('')) : chosen;
	if (cwd) {
		await resume(app, {...wish, cwd: path.resolve(cwd.replace(/^~(?=\/|$)/, () => os.homedir()))});
	}
}

async function pin(app: App, session: FleetSession): Promise<void> {
	const {isCopy} = await app.host.ask('pin', session);
	app.say(isCopy ? 'Pinned as a copy, since it is on another file system. Each refresh updates it.' : 'Pinned: it will outlive Claude Code’s clean-up.');
}

async function unpin(app: App, session: FleetSession): Promise<void> {
	const isSafe = !await app.host.ask('holdsOnlyCopy', session) || await app.choose(
		`Unpin “${session.title}”?`,
		'Claude Code no longer has this transcript, so the pin holds the only copy.',
		[['Keep it', false], ['Unpin, and delete it for good', true]],
	);
	if (isSafe) {
		await app.host.ask('unpin', session);
		app.say('Unpinned.');
	}
}
