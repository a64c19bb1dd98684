// Finds the lines of a memory that name a file which git has since deleted or renamed.
// A path that is merely missing proves nothing: it may be generated, ignored, planned or in another repository. So only git's history counts.
import path from 'node:path';
import {statIfExists} from '../basics/files.js';
import {getOrAdd} from '../basics/maps.js';
import {isInside} from '../basics/paths.js';
import {numberLines, type MarkdownFile} from '../claude/memory/markdown.js';
import {findCheckout} from '../claude/paths.js';
import {readFileHistory, readHeadStamp, type FileHistory, type Removal} from './git.js';
import {memoryFiles, type Memory} from './memory.js';
import {type DeletedFile, type StaleLine} from './stale-line.js';

const codeSpan = /(?<=`)[^`:#]{3,300}(?=[:#][^`\s]{0,80}`|`)/g;
const plainPath = /(?<![\p{L}\p{N}_@.~/*}>\]-])[\p{L}\p{N}_@.~/-]{2,300}[\p{L}\p{N}_/](?![\p{L}\p{N}_*{</-])/gu;

// A line such as “`a.ts` was renamed to `b.ts`” is a record of the change, and is not out of date.
const tellsOfChange = new RegExp(String.raw`\b(?:${[
	'deleted|removed|renamed?|moved|replaced|superseded|split into|merged into|migrated|extracted|dropped|eliminated|retired|gone',
	'old (?:name|path|file|location)|former(?:ly)?|previously|obsolete|deprecated|was (?:in|at)|used to be|is now|now (?:in|at|lives)|no longer|(?:not|doesn.t|don.t) exist',
].join('|')})\b`, 'i');

// So is each line under a heading such as “Deleted components”.
const listsRemovals = /^#+\W*(?:deleted|removed|renamed|moved|retired|obsolete)\b|\((?:deleted|removed)\)/i;

const histories = new Map<string, {stamp?: string; lookUp: Promise<DeletionLookUp | undefined>}>();

/** The stale lines of these files of a memory. User memory belongs to no repository, so it has none. */
export async function findStaleLines(memory: Memory, files: MarkdownFile[] = memoryFiles(memory)): Promise<StaleLine[]> {
	const [cwd] = memory.cwds;
	const root = cwd !== undefined && statIfExists(cwd) ? findCheckout(cwd)?.root : undefined;
	const candidates = root === undefined ? [] : files.flatMap(file => findNamedPaths(file));
	const lookUp = candidates.length === 0 ? undefined : await loadLookUp(root!);
	if (!lookUp) {
		return [];
	}

	// Beside the repository's root, a name may be relative to where the agent starts, or be that of another note.
	const exists = (name: string, file: string) => [root!, cwd!, path.dirname(file)].some(folder => statIfExists(path.resolve(folder, name)));
	return candidates.flatMap(({path: file, line, text, names}) => {
		const deletedFiles = names
			.flatMap(name => lookUp.findRemoval(name, name.startsWith('../') ? path.dirname(file) : cwd!) ?? [])
			.filter(({name, renamedTo}) => !exists(name, file) && !(renamedTo !== undefined && givesNewName(text, name, renamedTo)));
		return deletedFiles.length === 0 ? [] : [{path: file, line, deletedFiles}];
	});
}

/** Adds `deletedFiles` to the lines that a search found in a memory. */
export async function markStaleLines<Match extends {path: string; line: number}>(memory: Memory | undefined, matches: Match[]): Promise<Array<Match & StaleLine>> {
	const paths = new Set(matches.map(match => match.path));
	const stale = memory ? await findStaleLines(memory, memoryFiles(memory).filter(file => paths.has(file.path))) : [];
	return matches.map(match => ({...match, deletedFiles: stale.find(({path, line}) => path === match.path && line === match.line)?.deletedFiles ?? []}));
}

/** The old name `src/mail/` holds the new name `src/`, and does not count as giving it. */
function givesNewName(text: string, oldName: string, newName: string): boolean {
	return (oldName.includes(newName) ? text.replaceAll(oldName, '') : text).includes(newName);
}

function findNamedPaths(file: MarkdownFile): Array<{path: string; line: number; text: string; names: string[]}> {
	let heading = '';
	return numberLines(file.text).flatMap(({number, text}) => {
		heading = /^#{1,6} /.test(text) ? text : heading;
		const words = new Set([...text.match(codeSpan) ?? [], ...text.match(plainPath) ?? []]);
		const names = [...words].filter(word => /\/|.\.[a-z]\w{0,9}$/i.test(word));
		// The words of a path, such as `old` in `src/old/a.ts`, tell of no change.
		const isRecord = names.length > 0 && (listsRemovals.test(heading) || tellsOfChange.test(text.replaceAll(/\S+/g, word => /\w[/.]\w/.test(word) ? '' : word)));
		return names.length === 0 || isRecord ? [] : [{path: file.path, line: number, text, names}];
	});
}

/** Git is asked once for a repository, and again only after HEAD has moved. */
async function loadLookUp(root: string): Promise<DeletionLookUp | undefined> {
	const stamp = readHeadStamp(root);
	if (!histories.has(root) || histories.get(root)!.stamp !== stamp) {
		histories.set(root, {stamp, lookUp: readFileHistory(root).then(history => history && new DeletionLookUp(root, history))});
	}

	return histories.get(root)!.lookUp;
}

class DeletionLookUp {
	/** The files that have left each folder, newest first. */
	private readonly removedByFolder = new Map<string, string[]>();
	/** For each ending of a path, such as `mail/a.ts` of `src/mail/a.ts`: the removed paths that end so, or `tracked` if a path that is still there does. */
	private readonly endings = new Map<string, string[] | 'tracked'>();

	constructor(private readonly root: string, private readonly history: FileHistory) {
		for (const file of history.removals.keys()) {
			for (const folder of parentFolders(file)) {
				getOrAdd(this.removedByFolder, folder, () => []).push(file);
			}
		}

		for (const file of history.tracked ? history.removals.keys() : []) {
			for (const ending of pathEndings(file)) {
				(getOrAdd(this.endings, ending, () => []) as string[]).push(file);
			}
		}

		const tracked = new Set([...history.tracked ?? []].flatMap(file => [file, ...parentFolders(file)]));
		for (const ending of [...tracked].flatMap(file => pathEndings(file))) {
			this.endings.set(ending, 'tracked');
		}
	}

	/** `name` is relative to the root or to `base`. A note often gives only the end of a path, which counts if it can mean just one file. */
	findRemoval(name: string, base: string): DeletedFile | undefined {
		const ending = name.replaceAll(/^\.\/|\/$/g, '');
		const sameEnding = this.endings.get(ending) ?? [];
		if (sameEnding === 'tracked') {
			return undefined;
		}

		const exact = [this.root, base].map(folder => path.resolve(folder, name)).filter(file => isInside(file, this.root))
			.map(file => path.relative(this.root, file).replaceAll(path.sep, '/'));
		const outcomes = sameEnding.map(file => this.followRenames(file));
		const isUnambiguous = outcomes.every(outcome => outcome?.renamedTo === outcomes[0]?.renamedTo);
		const removal = exact.map(file => this.followRenames(file) ?? (file.includes('/') ? this.followFolder(file) : undefined)).find(Boolean)
			?? (isUnambiguous ? outcomes[0] : undefined);
		return removal && {name, ...removal};
	}

	/** A folder has been renamed if all the files that left it last went to one place. One file that is put elsewhere after the rest were deleted is no rename. */
	private followFolder(folder: string, seen = new Set<string>()): Removal | undefined {
		const {removals, removedIn} = this.history;
		const files = this.removedByFolder.get(folder);
		if (!files || seen.has(folder)) {
			return undefined;
		}

		const {at} = removals.get(files[0]!)!;
		const lastToLeave = files.filter(file => removedIn.get(file) === removedIn.get(files[0]!));
		const [place, ...otherPlaces] = new Set(lastToLeave.map(file => {
			const [inside, newName] = [file.slice(folder.length), removals.get(file)!.renamedTo];
			return newName?.endsWith(inside) ? newName.slice(0, -inside.length) : undefined;
		}));
		const isLeftover = lastToLeave.length === 1 && files.some(file => removals.get(file)!.renamedTo === undefined);
		if (place === undefined || otherPlaces.length > 0 || isLeftover) {
			return {at};
		}

		const isStillThere = this.history.tracked ? this.endings.get(place) === 'tracked' : statIfExists(path.join(this.root, place));
		const later = isStillThere ? undefined : this.followFolder(place, seen.add(folder));
		return later ?? {at, renamedTo: `${place}/`};
	}

	/** A file that was renamed and then deleted has been deleted. */
	private followRenames(file: string): Removal | undefined {
		const seen = new Set<string>();
		let removal = this.history.removals.get(file);
		while (removal?.renamedTo !== undefined && this.history.removals.has(removal.renamedTo) && !seen.has(removal.renamedTo)) {
			seen.add(removal.renamedTo);
			removal = this.history.removals.get(removal.renamedTo);
		}

		return removal;
	}
}

function pathEndings(file: string): string[] {
	return file.split('/').map((_, index, parts) => parts.slice(index).join('/'));
}

function parentFolders(file: string): string[] {
	return file.split('/').slice(0, -1).map((_, index, parts) => parts.slice(0, index + 1).join('/'));
}
