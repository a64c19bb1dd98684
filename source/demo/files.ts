import fs from 'node:fs';
import path from 'node:path';

export function writeFile(file: string, content: string, modifiedAt?: number): void {
	fs.mkdirSync(path.dirname(file), {recursive: true});
	fs.writeFileSync(file, content);
	if (modifiedAt !== undefined) {
		fs.utimesSync(file, new Date(modifiedAt), new Date(modifiedAt));
	}
}

export function writeRecords(file: string, records: unknown[], modifiedAt?: number): void {
	writeFile(file, records.map(record => `${JSON.stringify(record)}\n`).join(''), modifiedAt);
}
