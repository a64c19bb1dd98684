import fs from 'node:fs';
import process from 'node:process';
import type {Readable} from 'node:stream';
import {UserError, describeError, exitCodes} from '../../basics/errors.js';
import {isDirectory, realPath} from '../../basics/files.js';
import {expandHome} from '../../basics/paths.js';
import {formatPath, plural} from '../../basics/wording.js';
import {isWithin} from '../../claude/paths.js';
import {withArchive} from '../../keeping/archive/read.js';
import {planUnpack, type UnpackOutcome, type UnpackPlan} from '../../keeping/archive/unpack-plan.js';
import {applyUnpack} from '../../keeping/archive/unpack.js';
import {moveCommand} from '../../keeping/resume-places.js';
import {shortId} from '../../render/text/format.js';
import {flagValue, usageError, type Invocation} from '../command.js';
import {approve, describeMerge, describeOpenElsewhere, describeSession, listByOutcome, printResult} from './approval.js';

const headings: Record<UnpackOutcome, (count: string) => string> = {
	added: count => `Add ${count}:`,
	updated: count => `Bring ${count} up to date:`,
	forked: count => `Add the archive’s side of ${count} that went on at both ends, under a new id:`,
	open: count => `Skip ${count}, still open in Claude Code:`,
	unchanged: count => `Nothing is new in ${count}:`,
};

export async function run(invocation: Invocation): Promise<number> {
	const {flags, profiles: [profile, ...others]} = invocation;
	if (others.length > 0) {
		throw usageError({...invocation, words: []}, 'unpack writes into one Claude directory. Choose it with --claude-dir.');
	}

	const cwd = flagValue(invocation, 'cwd');
	if (cwd !== undefined && !isDirectory(realPath(expandHome(cwd)))) {
		throw new UserError(`${cwd} is not a directory.`, 'Give --cwd the project’s folder on this machine.');
	}

	return withArchive(profile!, openInput(invocation), async archive => {
		const prepare = () => planUnpack(profile!, archive, cwd && realPath(expandHome(cwd)));
		const mergesMemory = flags.has('merge-memory');
		const shown = prepare();
		const bringsNothing = shown.sessions.every(({outcome}) => outcome === 'unchanged') && shown.memories.every(({additions}) => additions.length === 0);
		if (!await approve(invocation, {plan: describePlan(shown, mergesMemory), rows: toRows(shown), question: bringsNothing ? undefined : 'Unpack it?'})) {
			return exitCodes.done;
		}

		// A session may have been opened, or gone on, while the question was on the screen.
		const plan = flags.has('yes') || bringsNothing ? shown : prepare();
		applyUnpack(plan, {mergesMemory});
		const rows = toRows(plan);
		const changed = rows.filter(({outcome}) => outcome !== 'open' && outcome !== 'unchanged');
		const hint = changed.length === 1 ? ` Resume it with \`ccmuster resume ${shortId(changed[0]!.id)}\`.` : '';
		await printResult(invocation, rows, `Unpacked ${plural(changed.length, 'session')}.${hint}`);
		const open = rows.filter(({outcome}) => outcome === 'open').length;
		if (open > 0) {
			throw new UserError(`${plural(open, 'open session')} could not be brought up to date.`, 'Close what is open, then run this again.');
		}

		return exitCodes.done;
	});
}

function toRows({sessions}: UnpackPlan) {
	return sessions.map(({id, outcome, cwd, packed}) => ({id, outcome, cwd, packedId: packed.id}));
}

function openInput(invocation: Invocation): Readable {
	const [file, ...rest] = invocation.words;
	if (!file || rest.length > 0 || (file === '-' && process.stdin.isTTY)) {
		throw usageError(invocation, 'unpack takes one archive: a file, or - to read it from a pipe.');
	}

	if (file === '-') {
		return process.stdin;
	}

	try {
		if (fs.statSync(file).isDirectory()) {
			throw new Error('it is a folder');
		}

		return fs.createReadStream(file, {fd: fs.openSync(file, 'r')});
	} catch (error) {
		throw new UserError(`${file} cannot be read: ${describeError(error)}.`, 'Give an archive that `ccmuster pack` wrote.');
	}
}

function describePlan({profile, host, projects, sessions, memories}: UnpackPlan, mergesMemory: boolean): string[] {
	const places = projects.flatMap(({from, to}, index) => {
		const missing = isDirectory(to) ? '' : ' That does not exist: put the project there, or give --cwd.';
		const staying = new Set(sessions.filter(({packed, cwd}) => packed.project === index && !isWithin(cwd, to)).flatMap(({existing}) => existing?.session.project ?? []));
		return [
			`${from} on ${host} is ${formatPath(to)} here.${missing}`,
			...[...staying].filter(place => place !== to).map(place => `Its sessions in ${formatPath(place)} stay there. \`${moveCommand({from: place, to})}\` takes them along.`),
		];
	});
	const groups = listByOutcome(sessions, headings, ({id, packed}) => describeSession({id, title: packed.title}));
	const updated = sessions.filter(({outcome}) => outcome === 'updated').map(({packed}) => packed);
	const notes = memories.filter(({additions}) => additions.length > 0).flatMap(memory => [
		...memory.isMerge
			? describeMerge(memory, mergesMemory, 'in the archive')
			: [`Add ${plural(memory.additions.length, 'file')} to the auto memory in ${formatPath(memory.destination)}.`],
		...memory.loadedInstead === undefined ? [] : [`This project loads its auto memory from ${formatPath(memory.loadedInstead)}. To put the notes there, give --cwd.`],
	]);
	return [...places, ...groups, ...describeOpenElsewhere([profile], updated), ...notes];
}
