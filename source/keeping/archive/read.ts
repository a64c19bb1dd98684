// Reads a whole archive into a folder of our own and checks it, before anything of Claude Code's is touched.
// The staged files are named by number, so no name from the archive is used as a path here.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import type {Readable} from 'node:stream';
import {text} from 'node:stream/consumers';
import {pipeline} from 'node:stream/promises';
import zlib from 'node:zlib';
import tar from 'tar-stream';
import {UserError, describeError, errorCode, isSystemError} from '../../basics/errors.js';
import {makePrivateFolder} from '../../basics/files.js';
import {parseObject} from '../../basics/json.js';
import type {Profile} from '../../config/profile.js';
import {removeLeftoversIn, stagingFolder} from '../files.js';
import {limits, limitsInWords, manifestName, parseManifest, totalBytes, type Manifest} from './manifest.js';

/** `files` has the staged file of each entry. */
export type StagedArchive = {manifest: Manifest; files: Map<string, string>};

// An entry has a header, perhaps a second one for a long name, and padding. Some programs pad the whole archive too.
const overheadPerEntry = 4096;
const overheadPerArchive = 2 ** 20;

/** Runs `use` on an archive that has proved whole. The staged files last only that long. */
export async function withArchive<Result>(profile: Profile, input: Readable, use: (archive: StagedArchive) => Promise<Result>): Promise<Result> {
	const folder = path.join(stagingFolder(profile), `archive.${process.pid}.tmp`);
	removeLeftoversIn([stagingFolder(profile)]);
	makePrivateFolder(folder);
	try {
		return await use(await stage(input, folder));
	} finally {
		fs.rmSync(folder, {recursive: true, force: true});
	}
}

async function stage(input: Readable, folder: string): Promise<StagedArchive> {
	const extract = tar.extract();
	let allowance = limits.manifestBytes + overheadPerArchive;
	// Without this, a small archive could keep us busy for hours with padding that belongs to no entry.
	async function * enforceAllowance(chunks: AsyncIterable<Buffer>) {
		let total = 0;
		for await (const chunk of chunks) {
			total += chunk.length;
			if (total > allowance) {
				throw new Error(`it holds more than its manifest lists (the limit is ${limitsInWords})`);
			}

			yield chunk;
		}
	}

	try {
		const entries = stageEntries(extract, folder, ({files}) => {
			allowance += totalBytes(files) + (files.length * overheadPerEntry);
		});
		// The pipeline ends only once gzip's checksum, at the very end, has been verified.
		const [archive] = await Promise.all([entries, pipeline(input, zlib.createGunzip({chunkSize: 256 * 1024}), enforceAllowance, extract)]);
		return archive;
	} catch (error) {
		input.destroy();
		throw error instanceof UserError || isSystemError(error) ? error : refusal(error);
	}
}

async function stageEntries(extract: tar.Extract, folder: string, onManifest: (manifest: Manifest) => void): Promise<StagedArchive> {
	let manifest: Manifest | undefined;
	let sizes = new Map<string, number>();
	const files = new Map<string, string>();
	for await (const entry of extract) {
		const {name, type, size, mtime} = entry.header;
		if (type !== 'file') {
			throw new Error(`“${name}” in it is a ${type}, and only plain files are taken`);
		}

		if (!manifest) {
			const isManifest = name === manifestName && size <= limits.manifestBytes;
			manifest = parseManifest(isManifest ? parseObject(await text(entry)) : undefined);
			sizes = new Map(manifest.files.map(file => [file.name, file.size]));
			checkRoom(folder, totalBytes(manifest.files));
			onManifest(manifest);
		} else if (sizes.get(name) === size && !files.has(name)) {
			const file = path.join(folder, String(files.size));
			files.set(name, file);
			await pipeline(entry, fs.createWriteStream(file, {mode: 0o600}));
			// A note keeps its age, unless that comes from a clock that ran ahead.
			fs.utimesSync(file, new Date(), mtime && mtime < new Date() ? mtime : new Date());
		} else {
			throw new Error(size > limits.bytes ? `it is over the limit of ${limitsInWords}` : `its manifest does not list “${name}” as it is in the archive`);
		}
	}

	if (!manifest || files.size < sizes.size) {
		throw new Error('it is cut short');
	}

	return {manifest, files};
}

/** Each file is on the disk twice for a while: staged, and in its place. */
function checkRoom(folder: string, bytes: number): void {
	const {bavail, bsize} = fs.statfsSync(folder);
	if (bytes * 2 > bavail * bsize) {
		throw new UserError(`Unpacking this archive needs ${Math.ceil(bytes * 2 / 1e6)} MB of free space in ${path.dirname(folder)}.`, 'Nothing was unpacked.');
	}
}

function refusal(error: unknown): UserError {
	const reasons: Record<string, string> = {Z_BUF_ERROR: 'it is empty or cut short', Z_DATA_ERROR: 'it is damaged, or is not a .tar.gz file'};
	const reason = reasons[errorCode(error) ?? ''] ?? describeError(error).replace(/\.$/, '');
	const overSsh = errorCode(error) === 'Z_DATA_ERROR' ? ' Over ssh, leave out -t, and see that the other shell prints nothing when it starts.' : '';
	return new UserError(`The archive was refused: ${reason}.`, `Nothing was unpacked. Make it again with \`ccmuster pack\`.${overSsh}`);
}
