import {expect, test} from 'vitest';
import {readChanges} from '../../source/changes/changes.js';
import {newTranscript, summaryOf} from '../transcript/helpers.js';

async function commitsOf(tool, command, output, options) {
	const transcript = newTranscript().prompt('Go').tool(tool, {command}, output, options);
	const {commits} = await readChanges({...summaryOf(transcript), path: transcript.path});
	return commits.map(({sha = '?', subject, isAmend}) => `${sha} ${subject}${isAmend ? ' (amend)' : ''}`);
}

test.each([
	['git -c user.name=\'Ana Lima\' commit -m \'Trim\'', '[main 1a2b3c4] Trim', ['1a2b3c4 Trim']],
	['git -C "my dir" --no-pager commit -qam Trim', '', ['? Trim']],
	['env A=1 timeout 5 /usr/bin/git commit -q --message="Trim it"', '', ['? Trim it']],
	['bash -c "git commit -qm \'Trim it\'"', '', ['? Trim it']],
	[String.raw`if true; then (cd a; git commit -q -m "Say \"hi\"" -m Body); fi`, '', ['? Say "hi"']],
	['git commit -q -F - <<\'EOF\'\nDon\'t trim\n\ngit commit -m body\nEOF', '', ['? Don\'t trim']],
	['git commit -q -m "$(cat <<\'EOF\'\nClose ) and " early\n\nBody\nEOF\n)"', '', ['? Close ) and " early']],
	['git commit -q -m Rake\ngit add b && git commit -q -m Mend', '', ['? Rake', '? Mend']],
	['git commit -m Rake && git commit --amend -m Mend', '[main 1111111] Rake\n[main 2222222] Mend', ['1111111 Rake', '2222222 Mend (amend)']],
	['git commit -qm Rake || git commit -qm Rake --no-verify', '', ['? Rake']],
	['git commit -qm "Mention --amend and --dry-run"', '', ['? Mention --amend and --dry-run']],
	['git commit -qm Oil && git log --oneline -2', '5d6e7f8 (HEAD -> main) Oil\n0000000 Older', ['5d6e7f8 Oil']],
	['git commit -q --amend --no-edit && git log --oneline -2', '5d6e7f8 Oil\n0000000 Older', ['5d6e7f8 Oil (amend)']],
	['git commit -qm Oil && git status', 'nothing to commit, working tree clean', ['? Oil']],
	['git cherry-pick abc', '[main 1a2b3c4] Picked', ['1a2b3c4 Picked']],
	[String.raw`grep -rl "Save(\|git commit\|Store(" .`, 'a.go', []],
	['cat > run.sh <<EOF\ngit commit -m Later\nEOF', '', []],
	['echo done # && git commit -m No', '', []],
	['git commit --dry-run -m No', '', []],
	['git commit -m No; git status', 'nothing to commit\nnothing to commit', []],
	['git commit -m "never closed', 'fatal: x', []],
])('%j, printing %j', async (command, output, expected) => {
	expect(await commitsOf('Bash', command, output)).toEqual(expected);
});

test('the log proves a quiet commit even though a later command failed', async () => {
	const command = 'git commit -qm Oil && git log --oneline -1 && git push';
	expect(await commitsOf('Bash', command, 'Exit code 1\n5d6e7f8 Oil\nerror: failed to push', {isError: true})).toEqual(['5d6e7f8 Oil']);
});

test('the index knows a quiet commit from the log too, and not the older ones there', () => {
	const transcript = newTranscript().tool('Bash', {command: 'git commit -qm Oil && git log --oneline'}, '5d6e7f8 Oil\n0000000 Older');
	expect(summaryOf(transcript).commits).toEqual(['5d6e7f8']);
});

test.each([
	[String.raw`cd C:\work\app\; git.exe commit -m 'Trim'`, '[main 1a2b3c4] Trim\r\n', ['1a2b3c4 Trim']],
	['git add .; & git commit -q -m @\'\r\nDon\'t trim C:\\a\r\n\r\nBody\r\n\'@', '', [String.raw`? Don't trim C:\a`]],
	['git commit -q -m "Say `"hi`""', '', ['? Say "hi"']],
	['Select-String "git commit" log.txt', '', []],
])('in PowerShell, %j', async (command, output, expected) => {
	expect(await commitsOf('PowerShell', command, output)).toEqual(expected);
});
