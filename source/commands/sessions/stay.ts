// With --stay, what the user chose is opened while the picker keeps running.
import process from 'node:process';
import {exitCodes} from '../../basics/errors.js';
import {planLaunch, type ResumeRequest} from '../../fleet/launch/launch.js';
import {planNewSession, type Draft} from '../../fleet/launch/new-session.js';
import {findProfile} from '../../fleet/status/fleet.js';
import {canOpenBeside, openBeside, startBeside} from '../../fleet/terminals/open-beside.js';
import {jumpToPane} from '../../fleet/tmux.js';
import {findThreats, type Launching} from '../../keeping/clean-up-offer.js';
import {describeMemoryLeftBehind} from '../../keeping/resume-places.js';
import {withStaleMemoryCheck} from '../../memory/stale-memory.js';
import {resumeWarningLines} from '../../render/sessions/briefing.js';
import {replayLines} from '../../render/sessions/launch.js';
import {plainText} from '../../render/text/line.js';
import type {App, PickerOutcome} from '../../ui/app.js';
import {ask} from '../output.js';
import {reportError} from '../report-error.js';

/** `actInTerminal` does what the picker would have done on its way out, and returns the exit code. */
export async function launchAndStay(app: App, outcome: PickerOutcome, actInTerminal: () => Promise<number>): Promise<void> {
	const {isDemo, terminal} = app.host;
	const opensBeside = !isDemo && canOpenBeside();
	if (outcome.kind === 'jump' && process.env.TMUX) {
		jumpToPane(outcome.pane);
	} else if (outcome.kind === 'resume' && opensBeside) {
		await resumeBeside(app, outcome.request);
	} else if (outcome.kind === 'start' && opensBeside) {
		await sendDraft(app, outcome.draft);
	} else {
		await terminal.lend(async () => {
			const exitCode = await actInTerminal().catch(reportError);
			// The list is about to cover what was printed: an error, or the commands that the user has to run.
			if (exitCode !== exitCodes.done || isDemo || (outcome.kind === 'open' && !process.env.TMUX)) {
				await ask('Press Enter to go back to the list.');
			}
		});
	}

	// The prompt's screen must not stay, or one more `y` would start a second session.
	if (outcome.kind === 'start') {
		app.set({screens: app.state.screens.filter(({view}) => view !== app.host.views.draft)});
	}

	await app.refresh();
}

/** A hand-over prints its warnings above Claude Code. A new window would cover them, so here they are a question. */
async function resumeBeside(app: App, request: ResumeRequest): Promise<void> {
	const {session, cwd, fork} = request;
	const profile = findProfile(app.host.profiles, session);
	const {withheld} = planLaunch({...request, claudeDir: profile.spelling});
	const lines = [...resumeWarningLines(await withStaleMemoryCheck(session)), ...replayLines({withheld, replayed: [], isLaunchKnown: true})];
	const warnings = [...lines.map(line => plainText(line)), cwd && describeMemoryLeftBehind(session, cwd)].filter(Boolean);
	// A fork only reads its parent, which therefore stays as old as it was.
	const launching = {claudeDir: session.claudeDir, cwd: cwd ?? session.cwd, id: fork ? undefined : session.id};
	const run = async () => open(app, session.title, launching, async () => openBeside(profile, request));
	await (warnings.length > 0
		? app.open({view: 'choice', title: `Open “${session.title}”?`, text: warnings.join('\n'), options: [{label: 'Open it', run}, {label: 'Cancel'}]})
		: run());
}

async function sendDraft(app: App, draft: Draft): Promise<void> {
	const launch = planNewSession(app.host.profiles, draft, app.host.passedOn);
	await open(app, draft.purpose, draft, async () => startBeside(launch, draft.purpose));
}

/** If the launch would set off a large clean-up, it first offers to keep the sessions. */
async function open(app: App, title: string, launching: Launching, openWindow: () => Promise<{where: string}>): Promise<void> {
	const run = async (preface = '') => {
		app.say(`Opening “${title}”…`);
		const {where} = await openWindow();
		app.say(`${preface} Opened “${title}” in ${where}.`.trim());
		await app.refresh();
	};

	const [threat] = findThreats(app.host.profiles, [launching]);
	await (threat
		? app.open({
			view: 'choice',
			title: 'Old sessions are about to be deleted',
			text: threat.warning,
			options: [{label: 'Cancel'}, {label: threat.remedy, run: async () => run(threat.keep())}, {label: 'Continue, and let them go', run, isDestructive: true}],
		})
		: run());
}
