// Older releases wrote a session's title into another session's file, naming only the last message that it covers.
import path from 'node:path';
import type {Summary} from '../../transcript/summary.js';
import {claimTitle} from '../../transcript/title.js';
import {isBeneathFolder} from '../database.js';
import {loadChain, type IndexStore} from '../index-store.js';

/** Replaces the titles that a file holds for other sessions. Returns the folder to look through again, if they differ from before. */
export function writeForeignTitles({database}: IndexStore, file: number, transcript: string, titles: Summary['foreignTitles'] = []): string | undefined {
	const [folder, json] = [path.dirname(transcript), JSON.stringify(titles)];
	const stored = database.json<[string, string]>('SELECT json_array(folder, json) AS json FROM foreign_titles WHERE file = ?', file);
	const [earlierFolder, earlier] = stored ?? [folder, '[]'];
	if (earlier === json && earlierFolder === folder) {
		return undefined;
	}

	database.run('DELETE FROM foreign_titles WHERE file = ?', file);
	database.run('INSERT INTO foreign_titles SELECT ?, ?, ?3 WHERE ?3 != \'[]\'', file, folder, json);
	return titles.length > 0 ? folder : earlierFolder;
}

/** Gives each session's transcript its title from the others in its folder. Returns the ids of the sessions whose title has changed. */
export function applyForeignTitles({database}: IndexStore, folder: string, only?: Set<number>): string[] {
	const titles = database.list<NonNullable<Summary['foreignTitles']>>(`
		SELECT json FROM foreign_titles JOIN files ON id = file WHERE folder = ? ORDER BY path
	`, folder);
	const files = database.list<[file: number, id: string, title: string | null]>(`
		SELECT json_array(id, session, titleFromOtherFile) AS json FROM files
		WHERE ${isBeneathFolder} AND role = 'session' AND (?2 OR titleFromOtherFile IS NOT NULL)
	`, folder, titles.length);
	return files.filter(([file]) => only?.has(file) ?? true).flatMap(([file, id, earlier]) => {
		const title = claimTitle(loadChain({database}, file), titles.flat());
		database.run('UPDATE files SET titleFromOtherFile = ? WHERE id = ?', title, file);
		return title === (earlier ?? undefined) ? [] : id;
	});
}
