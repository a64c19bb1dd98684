// The program that a tab of Windows Terminal runs. It reports through the files that tab.ts describes.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {attempt, describeError, exitCodes} from '../../basics/errors.js';
import {printable} from '../../basics/escapes.js';
import type {Launch} from '../launch/launch.js';
import {runClaude} from '../launch/run-claude.js';
import {describeLosses} from './launch-script.js';

export async function run(): Promise<void> {
	const job = process.argv[2]!;
	const report = (name: string, text: string) => attempt(() => fs.writeFileSync(path.join(job, '..', name), text));
	report('opened', '');
	try {
		process.exitCode = await runLaunch(claimJob(job));
	} catch (error) {
		console.error(printable(`ccmuster: ${describeError(error)}`));
		process.exitCode = exitCodes.failed;
	}

	// Windows Terminal keeps a tab open if its program fails, so the error can be read.
	report('status', String(process.exitCode));
}

/** Throws if the job has been cancelled. */
function claimJob(job: string): Launch {
	const launch = JSON.parse(fs.readFileSync(job, 'utf8')) as Launch;
	fs.unlinkSync(job);
	// In JSON, a variable that is to be removed is null.
	return {...launch, environment: Object.fromEntries(Object.entries(launch.environment).map(([name, value]) => [name, value ?? undefined]))};
}

async function runLaunch(launch: Launch): Promise<number> {
	const losses = describeLosses(launch);
	if (losses !== undefined) {
		console.error(losses);
	}

	const {exitCode} = await runClaude(launch);
	return exitCode;
}
