// Writing units, telling the service manager, and undoing both.
import fs from 'node:fs';
import {setTimeout} from 'node:timers/promises';
import {statIfExists} from '../../basics/files.js';
import {writeAtomically} from '../../basics/safe-writes.js';
import type {Profile} from '../../config/profile.js';
import {second} from '../../basics/time.js';
import {isInFuture} from '../../platform/clock.js';
import {lastDate} from '../pins/expiry.js';
import {lastRunStore, type LastRun} from './schedule.js';
import {restoreKey, serviceStore, type ServiceManagerName, type Service} from './services.js';
import {launchd} from './launchd.js';
import {programsNeeded, unitName} from './unit-plans.js';
import {systemd} from './systemd.js';
import type {ServiceManager, Unit} from './unit.js';

export type Installation = {
	files: string[];
	log: string;
	/** What the user must still run, because the service manager refused or was not reached. */
	pending?: {commands: string[][]; reason: string};
};

export type ServiceStatus = Service & {key: string; name: string; state?: string; log: string; lastRun?: LastRun};

export const managers: Record<ServiceManagerName, ServiceManager> = {systemd, launchd};

const timeout = 30 * second;
const unloadPollInterval = 200;

/** Replaces an earlier unit of the same key. */
export async function installUnit(profile: Profile, key: string, unit: Unit, details: Omit<Service, 'files'>): Promise<Installation> {
	const manager = managers[details.platform];
	await removeUnit(profile, key);
	const files = manager.filesFor(unit);
	const paths = files.map(({path}) => path);
	// The record goes first, so that `service remove` can undo an installation that was cut short.
	serviceStore(profile).write(key, {
		...details, files: paths, needs: [...programsNeeded(unit), ...details.needs],
	});
	for (const folder of manager.folders()) {
		fs.mkdirSync(folder, {recursive: true, mode: 0o700});
	}

	for (const {path, text} of files) {
		writeAtomically(path, text, 0o644);
	}

	const installation = {files: paths, log: manager.logLocation(unit.name)};
	const commands = manager.enable(unit);
	for (const [index, command] of commands.entries()) {
		const {failed, stderr} = await run(command);
		if (failed) {
			return {...installation, pending: {commands: commands.slice(index), reason: /.+/.exec(stderr)?.[0] ?? `${command[0]} could not be run`}};
		}
	}

	return installation;
}

/** Gives the record of what was removed, if there was anything. The files go even if the manager is not reached. */
export async function removeUnit(profile: Profile, key: string): Promise<Service | undefined> {
	const services = serviceStore(profile);
	services.protect(key);
	const service = services.read(key);
	if (service) {
		const manager = managers[service.platform];
		const {before, after} = manager.disable(unitName(profile, key), service.files);
		await runAll(before);
		await waitUntilUnloaded(manager, unitName(profile, key), service.files);
		for (const file of [...manager.links(service.files), ...service.files]) {
			fs.rmSync(file, {force: true});
		}

		await runAll(after);
		services.remove(key);
		fs.rmSync(lastRunStore(profile).pathOf(key), {force: true});
	}

	return service;
}

export async function listUnits(profile: Profile): Promise<ServiceStatus[]> {
	const services = serviceStore(profile);
	const records = services.keys().flatMap(key => services.read(key) ? {...services.read(key)!, key} : []);
	return Promise.all(records.map(async record => {
		const manager = managers[record.platform];
		const name = unitName(profile, record.key);
		const kind = {role: record.key === restoreKey ? 'restore' : 'session', repeats: record.every !== undefined} as const;
		const state = record.files.every(file => statIfExists(file)) ? manager.parseState(await run(manager.stateCommand(name, record.files)), kind) : 'missing';
		return {
			...record, name, state, log: manager.logLocation(name), lastRun: lastRunStore(profile).read(record.key),
		};
	}));
}

/** When a repeating job that has run is next due. */
export function nextRunTime({every, lastRun}: ServiceStatus): number | undefined {
	return every && lastRun && (isInFuture(lastRun.countsFrom) ? Date.now() : Math.min(lastRun.countsFrom + every, lastDate));
}

async function waitUntilUnloaded(manager: ServiceManager, name: string, files: string[]): Promise<void> {
	const deadline = performance.now() + timeout;
	while (performance.now() < deadline && manager.isUnloading(await run(manager.stateCommand(name, files)))) {
		await setTimeout(unloadPollInterval);
	}
}

async function runAll(commands: string[][]): Promise<void> {
	for (const command of commands) {
		await run(command);
	}
}

async function run([program, ...args]: string[]): Promise<{failed: boolean; stdout: string; stderr: string}> {
	const {execa} = await import('execa');
	return execa(program!, args, {reject: false, stdin: 'ignore', timeout});
}
