// Moving, packing and deleting from the row's menu. Each runs the command of that name in a child, first with --dry-run for the text of its dialog.
// The engine cannot do this work: `delete` drops the index that it has open, and a long `pack` would look like a hang.
import process from 'node:process';
import {UserError} from '../../basics/errors.js';
import {isDirectory} from '../../basics/files.js';
import {resolveTypedPath} from '../../basics/paths.js';
import {programPath} from '../../basics/programs.js';
import {formatPath, plural, titleOrCount} from '../../basics/wording.js';
import type {FolderMove} from '../../catalog/moves.js';
import type {FleetSession} from '../../fleet/types.js';
import {findImpliedMove, listResumePlaces} from '../../keeping/resume-places.js';
import {shortId} from '../../render/text/format.js';
import {wrapText} from '../../render/text/layout.js';
import type {App, Binding, Screen} from '../app.js';
import type {Choice} from '../views/choice.js';

// What a dialog needs besides its text and choices: the tabs, the query, its border and title, and the footer.
const rowsAroundDialog = 8;

/** `getSessions` gives the marked sessions, or else the selected one. `onDone` runs after they have been packed or deleted. */
export function keepingKeys<State>(getSessions: (state: State) => FleetSession[], onDone: (screen: Screen<State>) => void): Array<Binding<State>> {
	const hasTranscripts = ({state}: Screen<State>) => getSessions(state).every(({path}) => path !== undefined);
	const common = {keys: [], when: ({state}: Screen<State>) => getSessions(state).length > 0};
	return [
		{
			...common,
			action: 'move',
			description: 'Say that its project has moved to another folder',
			menu: {letter: 'm', label: screen => getSessions(screen.state).length === 1 && hasTranscripts(screen) && 'Project has moved…'},
			run: async ({app, state}) => askWhereItMoved(app, getSessions(state)[0]!),
		},
		{
			...common,
			action: 'pack',
			description: 'Pack it into an archive, for another machine',
			menu: {letter: 'z', label: screen => hasTranscripts(screen) && 'Pack…'},
			run: async screen => askWhereToPack(screen.app, getSessions(screen.state), () => onDone(screen)),
		},
		{
			...common,
			action: 'delete',
			description: 'Delete it for good',
			menu: {letter: 'D', label: 'Delete…'},
			run: async screen => confirmDelete(screen.app, getSessions(screen.state), () => onDone(screen)),
		},
	];
}

/** Asks where to resume a session whose directory is gone, and whether its project has moved there for good. */
export async function askAboutDirectory(app: App, session: FleetSession, resume: (session: FleetSession, cwd: string) => Promise<void>): Promise<void> {
	const places = await listResumePlaces(session);
	await app.open({
		view: 'directory',
		title: session.cwd === undefined ? 'This session’s directory is not known' : `${formatPath(session.cwd)} does not exist`,
		text: 'Choose the directory that Claude Code should work in, or type its path.',
		verb: 'resume',
		places,
		async onAnswer(cwd) {
			const move = findImpliedMove(session, cwd, places);
			if (!move) {
				await resume(session, cwd);
				return;
			}

			await showPlan(app, `Has the project moved to ${formatPath(move.to)}?`, ['move', move.from, move.to], [
				{label: 'No, resume it there just this once', run: async () => resume(session, cwd)},
				{
					label: 'Yes, move its sessions and resume',
					async run() {
						await runMove(app, move);
						await resume(await app.host.ask('session', session.id) ?? session, cwd);
					},
				},
			]);
		},
	});
}

async function askWhereItMoved(app: App, session: FleetSession): Promise<void> {
	const from = session.project;
	if (from === undefined) {
		throw new UserError('This session’s project is not known.', '');
	}

	const places = isDirectory(from) ? [] : await listResumePlaces({...session, cwd: from});
	await app.open({
		view: 'directory',
		title: `Where is ${formatPath(from)} now?`,
		text: 'Its sessions and auto memory will follow. The project’s own folder is not moved.',
		verb: 'next',
		places: places.filter(({isLikely}) => isLikely),
		onAnswer: async to => showPlan(app, 'Move its sessions?', ['move', from, to], [
			{label: 'Move them', run: async () => runMove(app, {from, to})},
			{label: 'Cancel'},
		]),
	});
}

async function runMove(app: App, {from, to}: FolderMove): Promise<void> {
	await runAndReport(app, 'Moving…', ['move', from, to, '--yes']);
}

async function askWhereToPack(app: App, sessions: FleetSession[], onDone: () => void, initial?: string): Promise<void> {
	await app.open({
		view: 'prompt',
		title: `Pack ${titleOrCount(sessions)} into which file?`,
		text: 'The archive holds unredacted text. On the other machine, run `ccmuster unpack FILE`.',
		verb: 'pack',
		// The default is outside the project, where it could be committed by mistake.
		initial: initial ?? `~/claude-${sessions.length === 1 ? shortId(sessions[0]!.id) : 'sessions'}.tar.gz`,
		async onAnswer(file) {
			try {
				await runAndReport(app, 'Packing…', ['pack', '--output', resolveTypedPath(file), ...sessions.map(({id}) => id)]);
				onDone();
			} catch (error) {
				await askWhereToPack(app, sessions, onDone, file);
				throw error;
			}
		},
	});
}

async function confirmDelete(app: App, sessions: FleetSession[], onDone: () => void): Promise<void> {
	const command = ['delete', ...sessions.map(({id}) => id)];
	const run = async () => {
		await runAndReport(app, 'Deleting…', [...command, '--yes']);
		onDone();
	};

	await showPlan(app, `Delete ${titleOrCount(sessions)} for good?`, command, [{label: 'Cancel'}, {label: 'Delete. This cannot be undone', run, isDestructive: true}]);
}

/** A plan that is too long loses its list of files or sessions first, and keeps what it says of the rest. */
async function showPlan(app: App, title: string, command: string[], options: Choice[]): Promise<void> {
	const plan = await runCommand(app, [...command, '--dry-run']);
	const {width, height} = app.state.size;
	const lines = plan.split('\n');
	const isItem = (text: string) => /^ {2}(?!Stays:)/.test(text);
	let hidden = 0;
	while (lines.some(text => isItem(text)) && wrapText(lines.join('\n'), width - 6).length >= height - rowsAroundDialog - options.length) {
		lines.splice(lines.findLastIndex(text => isItem(text)), 1);
		hidden++;
	}

	const more = hidden > 0 ? [`${plural(hidden, 'more line')} did not fit. \`ccmuster ${command[0]!} --dry-run\` prints them all.`] : [];
	await app.open({view: 'choice', title, text: [...lines, ...more].join('\n'), options});
}

async function runAndReport(app: App, progress: string, command: string[]): Promise<void> {
	app.say(progress);
	try {
		const report = await runCommand(app, command);
		app.say(report.split('\n')[0]!);
	} finally {
		await app.refresh();
	}
}

/** Returns what it printed. A failure is thrown with the command's own message. */
async function runCommand({host}: App, command: string[]): Promise<string> {
	const {execa} = await import('execa');
	const directories = host.profiles.flatMap(({spelling}) => ['--claude-dir', spelling]);
	const {stdout, stderr, failed} = await execa(process.execPath, [programPath('cli'), ...command, ...directories], {stdin: 'ignore', reject: false});
	if (failed) {
		throw new UserError(stderr.split(/^Error: /m).at(-1)!.replaceAll('\n', ' '), '');
	}

	return stdout || stderr;
}
