// The commits that a session made, from what git printed.
import {second} from '../basics/time.js';
import type {RecordedCommand} from '../claude/records/recorded-changes.js';
import {formatAddress} from '../transcript/address.js';

/** `sha` is unknown for a commit that git made quietly, once its repository is gone. */
export type Commit = {sha?: string; subject: string; isAmend: boolean; at: string; timestamp?: number};

const gitCommand = (names: string) => new RegExp(String.raw`(?:^|[;&|(])\s*(?:\w+=\S* +)*git(?: +-[Cc] +\S+| +--[\w=-]+)* +(?:${names})(?![\w-])(.*)`, 'ms');
const commits = gitCommand('commit');
const mayCommit = gitCommand('commit|cherry-pick|revert|merge|rebase');
const summaryLine = /^\[(?:detached HEAD|\S+)(?: \([^)]+\))? ([\da-f]{7,40})] (.*)/gm;
const messageFlag = /\s(?:-[a-zA-Z]*m|--message)[ =]?(?:"\$\(cat <<.*\n\s*(.*)|"((?:[^"\\\n]|\\.)*)|'([^'\n]*)|(\S+))|\s(?:-[a-zA-Z]*F|--file)[ =]?- *<<.*\n\s*(.*)/;

const gitTimeout = 5 * second;

export async function findCommits(commands: RecordedCommand[]): Promise<Commit[]> {
	const found: Commit[] = [];
	for (const step of commands.filter(({input, commit}) => commit !== undefined || mayCommit.test(input.command!))) {
		const rest = commits.exec(step.input.command!)?.[1];
		const made = {isAmend: /^[^\n]*\s--amend\b/.test(rest ?? ''), at: formatAddress(step), timestamp: step.timestamp};
		// A command can fail after its commit is made, so what git printed counts either way.
		const printed = [...step.result.text.matchAll(summaryLine)].map(([, sha, subject]) => ({...made, sha, subject: subject!.trim()}));
		found.push(...printed);
		if (printed.length === 0 && (step.commit !== undefined || (rest !== undefined && hasSucceeded(step)))) {
			const subject = messageFlag.exec(rest ?? '')?.slice(1).find(Boolean)?.replaceAll(/\\(["$`\\])/g, '$1').trim() ?? '';
			found.push({...made, sha: step.commit ?? await shaFromRepository(step, subject), subject});
		}
	}

	return found;
}

// A pipe or a later command hides git's exit code.
function hasSucceeded({input: {command = ''}, result: {text: output, isError}}: RecordedCommand): boolean {
	return !isError && !command.includes('--dry-run') && !/nothing (?:added )?to commit|no changes added|^(?:fatal|error):|running in background/im.test(output);
}

/** With `-q` or a pipe, git's summary is not recorded. The commit is the one with that subject, made while the command ran. */
async function shaFromRepository({cwd, timestamp, finishedAt}: RecordedCommand, subject: string): Promise<string | undefined> {
	if (cwd === undefined || timestamp === undefined || finishedAt === undefined || subject === '') {
		return undefined;
	}

	const {execa} = await import('execa');
	const during = [`--since=${new Date(timestamp - second).toISOString()}`, `--until=${new Date(finishedAt + second).toISOString()}`];
	// Checking a signature would run a program that the repository's config names, and a partial clone would fetch.
	const {stdout} = await execa('git', ['log', '--all', '--reflog', '--no-show-signature', '--format=%h %s', ...during], {
		cwd, env: {GIT_NO_LAZY_FETCH: '1'}, stdin: 'ignore', timeout: gitTimeout, reject: false, lines: true,
	});
	return (stdout as string[] | undefined)?.find(row => row.slice(row.indexOf(' ') + 1) === subject)?.split(' ')[0];
}
