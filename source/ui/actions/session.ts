// What can be done to a session, from the list and from the reader alike.
import {UserError} from '../../basics/errors.js';
import {statIfExists} from '../../basics/files.js';
import {claudeProgram, findClaude} from '../../fleet/launch/claude-program.js';
import {findResumeObstacle, planLaunch, shellCommand, type ResumeObstacle, type ResumeRequest} from '../../fleet/launch/launch.js';
import {shellWords} from '../../platform/shell.js';
import {findProfile} from '../../fleet/status/fleet.js';
import type {FleetSession} from '../../fleet/types.js';
import type {App, Binding, Screen} from '../app.js';
import {askAboutDirectory} from './keeping.js';
import {askForNames} from './labels.js';

type Action = (app: App, session: FleetSession) => Promise<void>;

type ResumeOptions = Omit<ResumeRequest, 'passedOn'>;

/** `getSession` finds the session that a view's keys act on. */
export function sessionKeys<State>(getSession: (state: State) => FleetSession | undefined): Array<Binding<State>> {
	const run = (act: Action) => async ({app, state}: Screen<State>) => withFreshSession(app, getSession(state), async session => act(app, session));
	const ifResumable = (text: (session: FleetSession) => string) => ({state}: Screen<State>) => {
		const session = getSession(state);
		return session?.path !== undefined && text(session);
	};

	return [
		{
			action: 'fork',
			keys: ['ctrl+t'],
			description: 'Fork the session: continue in a copy of it',
			menu: {letter: 'f', label: ifResumable(() => 'Fork…')},
			run: run(async (app, session) => fork(app, {session})),
		},
		{
			action: 'pin',
			keys: ['p', 'f3'],
			description: 'Pin it so that it never expires, or unpin it',
			hint: ifResumable(({isPinned}) => isPinned ? 'unpin' : 'pin'),
			menu: {letter: 'p', label: ifResumable(({isPinned}) => isPinned ? 'Unpin' : 'Pin')},
			run: run(togglePin),
		},
		{action: 'rename', keys: ['r', 'f2', 'alt+n'], description: 'Rename the session', run: run(async (app, session) => askForNames(app, [session]))},
		{
			action: 'copyCommand',
			keys: ['C'],
			description: 'Copy the command that resumes the session',
			menu: {letter: 'y', label: ifResumable(() => 'Copy its command')},
			run: run(copyCommand),
		},
	];
}

/** Reloads a session before acting on it, since it may have been opened or closed elsewhere after its row was drawn. */
export async function withFreshSession(app: App, shown: FleetSession | undefined, act: (session: FleetSession) => Promise<void>): Promise<void> {
	if (!shown) {
		throw new UserError('Select a session first.', '');
	}

	await app.invalidateEngine();
	const known = await app.host.ask('session', shown.id);
	if (!known && shown.path !== undefined && !statIfExists(shown.path)) {
		throw new UserError('This session is gone: its transcript was deleted.', '');
	}

	if ((known ?? shown).state === 'expired') {
		throw new UserError('This session has expired: Claude Code deleted its transcript.', '');
	}

	await act(known ?? shown);
}

/** What `resume` will do, for the footer. An ellipsis means that it asks first. */
export function resumeHint({process}: FleetSession): string {
	if (!process || process.isBackground) {
		return process ? 'attach' : 'resume';
	}

	return process.tmux === undefined ? 'fork or resume…' : 'go to its pane';
}

/** Takes a finished turn out of Needs you, because the user is about to see it. */
export async function markTurnSeen(app: App, session: FleetSession): Promise<void> {
	if (session.need?.kind === 'unseen') {
		await app.host.ask('markSeen', session);
		await app.refresh();
	}
}

export async function resume(app: App, options: ResumeOptions): Promise<void> {
	const request = {...options, passedOn: app.host.passedOn};
	const obstacle = findResumeObstacle(request);
	if (obstacle?.kind === 'already-open' && app.host.isDemo) {
		await markTurnSeen(app, options.session);
		app.say('In the demo nothing is running. This would go to the session’s tmux pane.');
	} else if (obstacle?.kind === 'already-open' && obstacle.pane !== undefined) {
		await markTurnSeen(app, options.session);
		app.host.finish({kind: 'jump', pane: obstacle.pane});
	} else if (obstacle?.kind === 'already-open') {
		await askAboutOpen(app, options, obstacle);
	} else if (obstacle?.kind === 'directory-gone') {
		await askAboutDirectory(app, options.session, async (session, cwd) => resume(app, {...options, session, cwd}));
	} else {
		// Look for `claude` while the picker is still open, so that the user keeps their search if it is missing.
		if (!app.host.isDemo) {
			findClaude(claudeProgram(request.session.claudeDir));
		}

		await markTurnSeen(app, options.session);
		app.host.finish({kind: 'resume', request});
	}
}

async function fork(app: App, options: ResumeOptions): Promise<void> {
	const {title, name} = options.session;
	await app.open({
		view: 'prompt',
		title: `Fork “${title}”`,
		text: 'This starts a new session from a copy of this one. A name is optional.',
		verb: 'fork',
		// Without a name of its own, a fork would inherit its parent's, and the two could not be told apart.
		onAnswer: async answer => resume(app, {...options, fork: true, name: answer || (name && `${name} (fork)`)}),
	});
}

async function askAboutOpen(app: App, options: ResumeOptions, {process}: Extract<ResumeObstacle, {kind: 'already-open'}>): Promise<void> {
	await app.open({
		view: 'choice',
		title: `“${options.session.title}” is already open`,
		text: `It is ${process.status} in another terminal, which ccmuster cannot switch to. If you use one session in two places, the turns from one of them are lost.`,
		options: [
			{label: 'Fork it', run: async () => fork(app, options)},
			{label: 'Resume it here anyway', run: async () => resume(app, {...options, session: {...options.session, process: undefined}}), isDestructive: true},
		],
	});
}

async function copyCommand(app: App, session: FleetSession): Promise<void> {
	const claudeDir = findProfile(app.host.profiles, session).spelling;
	// A kept transcript has to be put back first, which only we can do.
	const command = session.isKept
		? shellWords(['ccmuster', 'resume', session.id, '--claude-dir', claudeDir])
		: shellCommand(planLaunch({session, claudeDir, passedOn: app.host.passedOn}));
	app.say(`${await app.host.terminal.copy(command, 'the command')} ${command}`);
}

async function togglePin(app: App, session: FleetSession): Promise<void> {
	const unpin = async () => {
		await app.host.ask('unpin', session);
		app.say('Unpinned.');
		await app.refresh();
	};

	if (!session.isPinned) {
		const {isCopy} = await app.host.ask('pin', session);
		app.say(isCopy ? 'Pinned as a copy, which ccmuster updates whenever it runs.' : 'Pinned. Claude Code’s clean-up will not delete it.');
		await app.refresh();
	} else if (await app.host.ask('holdsOnlyCopy', session)) {
		await app.open({
			view: 'choice',
			title: `Unpin “${session.title}”?`,
			text: 'Claude Code has deleted this transcript, so the pin holds the only copy.',
			options: [{label: 'Keep it pinned'}, {label: 'Unpin, and delete it permanently', run: unpin, isDestructive: true}],
		});
	} else {
		await unpin();
	}
}
