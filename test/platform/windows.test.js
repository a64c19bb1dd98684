// What Wine cannot answer, against stand-ins that print what Windows' programs are documented to. The rest is in test/windows.
import os from 'node:os';
import process from 'node:process';
import {expect, onTestFinished, test, vi} from 'vitest';
import {powerShell} from '../../source/platform/powershell.js';
import {createHome} from '../helpers/home.js';

const fileTime = time => String(BigInt(time + 11_644_473_600_000) * 10_000n);

/** A fresh copy of the Windows record, whose programs print these texts. */
async function loadWindows(outputs) {
	const home = createHome();
	for (const [name, text] of Object.entries(outputs)) {
		home.write(`System32/${name}`, `#!/bin/sh\ncat '${home.write(`out/${name}`, text.replaceAll('\n', '\r\n'))}'\n`, {mode: 0o755});
	}

	vi.stubEnv('SystemRoot', home.path);
	vi.resetModules();
	onTestFinished(() => vi.unstubAllEnvs());
	const {windows} = await import('../../source/platform/windows.js');
	return windows;
}

test('a Fast Startup counts as a boot, though the uptime runs on', async () => {
	const time = Date.now() - Math.round(os.uptime() * 500);
	const event = `<Event><System><EventID>27</EventID><TimeCreated SystemTime='${new Date(time).toISOString().replace('Z', '1234Z')}'/></System></Event>`;
	const windows = await loadWindows({'wevtutil.exe': event});
	expect(windows.readBootTime()).toBe(time);
});

test('without the event log, the uptime tells', async () => {
	const windows = await loadWindows({});
	expect(windows.readBootTime()).toBeCloseTo(Date.now() - (os.uptime() * 1000), -4);
});

test('a pid that another program of the same name has taken is told by its start time', async () => {
	const startedAt = Date.parse('2026-03-01T10:00:00Z');
	const {processes} = await loadWindows({
		'tasklist.exe': '"node.exe","100","Console","1","13,044 K"\n"Claude.exe","104","Console","1","9,120 K"\n',
		'WindowsPowerShell/v1.0/powershell.exe': `100 ${fileTime(startedAt)}\n104 ${fileTime(startedAt + 60_000)}\n`,
	});
	const starts = processes.readStarts([100, 104]);
	expect([100, 104].map(pid => processes.isSameProcess({pid, procStart: fileTime(startedAt), startedAt}, starts.get(pid), false))).toEqual([true, false]);
});

test('a command line is split into the arguments that the program sees', async () => {
	const commandLine = String.raw`"C:\Program Files\claude.exe" --add-dir "C:\My Docs\\" \\server\share "say \"hi\" --restricted" ""`;
	const {processes} = await loadWindows({'WindowsPowerShell/v1.0/powershell.exe': `${process.pid} ${commandLine}\n`});
	expect(processes.readCommandLines([process.pid]).get(process.pid)).toEqual(['--add-dir', 'C:\\My Docs\\', String.raw`\\server\share`, 'say "hi" --restricted', '']);
});

test.for([
	['--resume', '--resume'],
	[String.raw`C:\work\app`, String.raw`C:\work\app`],
	['--', '\'--\''],
	['1kb', '\'1kb\''],
	['a,b', '\'a,b\''],
	['$env:HOME; it\'s ‘so’', '\'$env:HOME; it\'\'s ‘‘so’’\''],
	['a\nb', '(\'a\' + [char]10 + \'b\')'],
	['', '\'\''],
])('PowerShell reads %j as one word', ([text, word]) => {
	expect(powerShell.word(text)).toBe(word);
});

test('in PowerShell each step runs only if the last succeeded', () => {
	const steps = {cwd: String.raw`C:\a [1]`, environment: {CLAUDECODE: undefined, CLAUDE_CONFIG_DIR: String.raw`D:\c`}, commands: [['claude', 'respawn'], ['claude', 'attach']]};
	expect(powerShell.commandLine(steps)).toBe([
		'$env:CLAUDECODE = $null',
		String.raw`$env:CLAUDE_CONFIG_DIR = 'D:\c'`,
		String.raw`Set-Location -LiteralPath 'C:\a [1]'`,
		'if ($?) { & claude respawn',
		'if ($?) { & claude attach } }',
	].join('; '));
});

test('an empty value is joined to its flag, since PowerShell 5.1 would drop it', () => {
	const line = powerShell.commandLine({cwd: 'C:', environment: {}, commands: [['claude', '--tools', '', '--bare']]});
	expect(line).toContain('& claude \'--tools=\' --bare');
});
