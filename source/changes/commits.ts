// The commits that a session made, from its git commands and what they printed.
import path from 'node:path';
import {parseArgs} from 'node:util';
import {withoutEscapes} from '../basics/escapes.js';
import {expandHome} from '../basics/paths.js';
import {second} from '../basics/time.js';
import type {RecordedCommand} from '../claude/records/recorded-changes.js';
import {getCommand} from '../claude/records/tools.js';
import {runGit} from '../platform/git.js';
import {formatAddress} from '../transcript/address.js';
import {announcedCommits, loggedCommits, type NamedCommit} from '../transcript/git-output.js';
import {parseGitCommands, type GitCommand} from './git-commands.js';

/** `sha` is unknown for a commit that git made quietly, once its repository is gone. */
export type Commit = {sha?: string; subject: string; isAmend: boolean; at: string; timestamp?: number};

/** One `git commit`. Its subject is empty if the message came from a file or an earlier commit. */
type Attempt = {subject: string; isAmend: boolean; directories: string[]; printed?: NamedCommit};

const committingSubcommands = new Set(['commit', 'cherry-pick', 'revert', 'merge', 'rebase']);

const commitOptions = {
	message: {type: 'string', short: 'm', multiple: true},
	file: {type: 'string', short: 'F'},
	amend: {type: 'boolean'},
} as const;

export async function findCommits(calls: RecordedCommand[]): Promise<Commit[]> {
	const commits: Commit[] = [];
	for (const call of calls) {
		const found = await findCommitsOfCall(call);
		// Claude Code also notices a commit that a script or an alias made.
		const made = found.length === 0 && call.commit !== undefined ? [{sha: call.commit, subject: '', isAmend: false}] : found;
		// A repeated command that had nothing left to commit can still show the earlier commit in its log.
		const isNew = ({sha}: Partial<Commit>) => sha === undefined || !commits.some(commit => commit.sha === sha);
		commits.push(...made.filter(commit => isNew(commit)).map(commit => ({...commit, at: formatAddress(call), timestamp: call.timestamp})));
	}

	return commits;
}

async function findCommitsOfCall(call: RecordedCommand): Promise<Array<Omit<Commit, 'at'>>> {
	const commands = parseGitCommands(getCommand(call) ?? '', call.tool);
	if (call.commit === undefined && !commands.some(({subcommand}) => committingSubcommands.has(subcommand))) {
		return [];
	}

	const output = withoutEscapes(call.result.text);
	const attempts = commands.flatMap(command => toAttempt(command) ?? []);
	// A command line can fail after its commit is made, so what git printed counts either way.
	const printed = announcedCommits(output);
	const silent = assignPrinted(attempts, printed);
	const commits: Array<Omit<Commit, 'at'>> = printed.map(commit => ({
		...commit, isAmend: attempts.find(attempt => attempt.printed === commit)?.isAmend ?? false,
	}));

	for (const attempt of silent) {
		const {subject, isAmend} = attempt;
		const isLast = attempt === attempts.at(-1);
		const inLog = findInLog(output, subject, isLast && endsWithLog(commands));
		const reported = isLast && printed.length === 0 ? call.commit : undefined;
		// A subject in the log proves a new commit even if a later command failed. An amended commit's subject was there before.
		const isNewSubject = subject !== '' && !isAmend;
		const isMade = hasSucceeded(call, commands) || reported !== undefined || (isNewSubject && inLog !== undefined);
		const isRetry = isNewSubject && commits.some(commit => commit.subject === subject);
		if (isMade && !isRetry) {
			const sha = reported ?? inLog?.sha ?? await shaFromRepository(call, attempt);
			commits.push({sha, subject: inLog?.subject ?? subject, isAmend});
		}
	}

	return commits;
}

function endsWithLog(commands: GitCommand[]): boolean {
	const subcommands = commands.map(({subcommand}) => subcommand);
	return subcommands.lastIndexOf('log') > subcommands.lastIndexOf('commit');
}

/** A commit whose subject is unknown can be told only if it is the newest in a log that was printed after it. */
function findInLog(output: string, subject: string, isNewest: boolean): NamedCommit | undefined {
	return loggedCommits(output).find(commit => subject === '' ? isNewest : commit.subject === subject);
}

function toAttempt({subcommand, args, input, directories}: GitCommand): Attempt | undefined {
	if (subcommand !== 'commit') {
		return undefined;
	}

	const {values} = parseArgs({args, options: commitOptions, strict: false});
	const message = values.message?.[0] ?? (values.file === '-' ? input : undefined);
	// Git joins the lines of a message's first paragraph into its subject.
	const subject = typeof message === 'string' ? message.trim().split(/\r?\n\s*\n/)[0]!.replaceAll(/\s*\n/g, ' ') : '';
	const isDryRun = ['dry-run', 'help', 'h'].some(name => name in values);
	return isDryRun ? undefined : {subject, isAmend: values.amend === true, directories};
}

/** Gives each attempt the commit that git printed for it: by subject, and otherwise in order. Returns the attempts that have none. */
function assignPrinted(attempts: Attempt[], printed: NamedCommit[]): Attempt[] {
	const unclaimed = new Set(printed);
	for (const isBySubject of [true, false]) {
		for (const attempt of attempts.filter(({printed}) => !printed)) {
			attempt.printed = [...unclaimed].find(({subject}) => !isBySubject || subject === attempt.subject);
			unclaimed.delete(attempt.printed!);
		}
	}

	return attempts.filter(({printed}) => !printed);
}

// A pipe or a later command hides git's exit code, so its complaints are looked for too.
function hasSucceeded({result: {text, isError, isBackground}}: RecordedCommand, commands: GitCommand[]): boolean {
	// `git status` says “nothing to commit” after a commit that succeeded.
	const statuses = commands.filter(({subcommand, args}) => subcommand === 'status' && args.length === 0).length;
	const hadNothing = (text.match(/nothing (?:added )?to commit|no changes added/g)?.length ?? 0) > statuses;
	return !isError && !isBackground && !hadNothing && !/^(?:fatal|error):|running in background/im.test(text);
}

/** With `-q` or a pipe, git's summary is not recorded. The commit is the one with that subject, made while the command ran. */
async function shaFromRepository({cwd, timestamp, finishedAt}: RecordedCommand, {subject, directories}: Attempt): Promise<string | undefined> {
	if (cwd === undefined || timestamp === undefined || finishedAt === undefined || subject === '') {
		return undefined;
	}

	const during = [`--since=${new Date(timestamp - second).toISOString()}`, `--until=${new Date(finishedAt + second).toISOString()}`];
	const repository = path.resolve(cwd, ...directories.map(directory => expandHome(directory)));
	const {stdout} = await runGit(repository, ['log', '--all', '--reflog', '--format=%h %s', ...during]);
	return loggedCommits(stdout).find(commit => commit.subject === subject)?.sha;
}
