// Remakes the pictures in this folder by driving `ccmuster --demo` in tmux. Build first.
//   node media/make.js [name…]
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {scenes} from './source/scenes.js';
import {film} from './source/studio.js';
import {pictureOf} from './source/svg.js';

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(scenes);
if (!names.every(name => Object.hasOwn(scenes, name))) {
	console.error(`The pictures are: ${Object.keys(scenes).join(', ')}.`);
	process.exit(2);
}

// A signal would skip the exit handler that ends tmux.
for (const signal of ['SIGINT', 'SIGTERM']) {
	process.on(signal, () => process.exit(130));
}

for (const name of names) {
	try {
		const picture = pictureOf(await film(scenes[name]), scenes[name]);
		fs.writeFileSync(path.join(import.meta.dirname, `${name}.svg`), picture);
		console.log(`${name}.svg  ${Math.ceil(Buffer.byteLength(picture) / 1000)} kB`);
	} catch (error) {
		console.error(`${name}.svg was not remade. ${error.message}`);
		process.exitCode = 1;
	}
}
