// One plain pass over the files named on stdin, one a line.
import fs from 'node:fs';
import process from 'node:process';
import {text} from 'node:stream/consumers';
import {finished} from 'node:stream/promises';
import ndjson from 'ndjson';

const files = await text(process.stdin);
for (const file of files.split('\n')) {
	await finished(fs.createReadStream(file).pipe(ndjson.parse({strict: false})).resume());
}
