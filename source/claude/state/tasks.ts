// `tasks/<session id or team>/<n>.json`: the task list, which outlives the process.
import path from 'node:path';
import {listFolder, readObject} from '../../basics/files.js';
import {asText} from '../../basics/json.js';

export type Task = {subject: string; status: string; owner?: string};

export function listTaskLists(claudeDir: string): Set<string> {
	return new Set(listFolder(path.join(claudeDir, 'tasks')));
}

/** The tasks of one list, oldest first, without the deleted ones. */
export function readTasks(claudeDir: string, list: string): Task[] {
	const folder = path.join(claudeDir, 'tasks', list);
	return listFolder(folder)
		.filter(name => /^\d+\.json$/.test(name))
		.sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))
		.flatMap(name => {
			const record = readObject(path.join(folder, name)) ?? {};
			const subject = asText(record.subject);
			const status = asText(record.status) ?? 'pending';
			return subject === undefined || status === 'deleted' ? [] : {subject, status, owner: asText(record.owner)};
		});
}
