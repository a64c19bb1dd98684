// Stores our own data as one small JSON file for each record. A write ends in a rename, so it needs no lock and a kill leaves no half-written record.
import fs from 'node:fs';
import path from 'node:path';
import {UserError, describeError} from '../basics/errors.js';
import {listFolder, readText, statIfExists} from '../basics/files.js';
import {parseObject, type JsonObject} from '../basics/json.js';
import {writeAtomically} from '../basics/safe-writes.js';

export type StoreProblem = {path: string; reason: string; isNewer: boolean};

const formatVersion = 1;

/** A folder of records of one kind, under a profile's data folder. */
export class RecordStore<Value extends JsonObject> {
	readonly folder: string;

	constructor(dataDir: string, name: string, private readonly isValid: (record: JsonObject) => boolean) {
		this.folder = path.join(dataDir, name);
	}

	keys(): string[] {
		return listFolder(this.folder).filter(name => name.endsWith('.json')).map(name => name.slice(0, -'.json'.length));
	}

	pathOf(key: string): string {
		return path.join(this.folder, `${key}.json`);
	}

	/** The record, or nothing if it is missing, damaged or from a newer version. */
	read(key: string): Value | undefined {
		return this.load(key).value;
	}

	problems(): StoreProblem[] {
		return this.keys().flatMap(key => this.load(key).problem ?? []);
	}

	write(key: string, value: Value): void {
		this.protect(key);
		writeAtomically(this.pathOf(key), `${JSON.stringify({version: formatVersion, ...value})}\n`);
	}

	remove(key: string): void {
		this.protect(key);
		fs.rmSync(this.pathOf(key), {force: true});
	}

	/** Throws if the record's file is damaged or from a newer version, so that the caller does not overwrite it. */
	protect(key: string): void {
		const {problem} = this.load(key);
		if (problem) {
			throw new UserError(`${problem.path} was left as it is: ${problem.reason}.`, suggestStoreFix(problem));
		}
	}

	private load(key: string): {value?: Value; problem?: StoreProblem} {
		const file = this.pathOf(key);
		if (!statIfExists(file)) {
			return {};
		}

		try {
			const {version, ...record} = parseObject(readText(file)) ?? {};
			if (version === formatVersion && this.isValid(record)) {
				return {value: record as Value};
			}

			const isNewer = typeof version === 'number' && version > formatVersion;
			const reason = isNewer ? `a newer ccmuster wrote it (format ${version})` : 'it is damaged';
			return {problem: {path: file, reason, isNewer}};
		} catch (error) {
			// A file that another process removed after the check above is missing, not damaged.
			return statIfExists(file) ? {problem: {path: file, reason: describeError(error), isNewer: false}} : {};
		}
	}
}

export function suggestStoreFix({isNewer}: StoreProblem): string {
	return isNewer ? 'Upgrade ccmuster.' : 'Mend the file, or move it away.';
}
