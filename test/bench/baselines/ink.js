import path from 'node:path';
import process from 'node:process';
import * as esbuild from 'esbuild';
import {onScreen, size} from '../screen.js';
import {betweenKeys, percentile, repeat} from '../timing.js';

const keyCount = 60;

/** The 95th percentile from a key to the last row of its frame. */
export async function inkRedraw({scratch, subject}) {
	await esbuild.build({
		entryPoints: [path.join(import.meta.dirname, 'ink-app.js')],
		outdir: path.join(scratch, 'ink'),
		outExtension: {'.js': '.mjs'},
		bundle: true,
		splitting: true,
		format: 'esm',
		platform: 'node',
		external: ['react-devtools-core'],
		define: {'process.env.NODE_ENV': '"production"'},
		banner: {js: 'import {createRequire as createBundleRequire} from "node:module";const require=createBundleRequire(import.meta.url);'},
	});
	const shows = keys => text => text.includes(`key ${keys} row ${size.rows - 2} `);
	return onScreen([process.execPath, path.join(scratch, 'ink/ink-app.mjs')], subject.options, async screen => {
		await screen.until(shows(0));
		// The first key also waits for Ink to start reading, as the picker's does.
		screen.send('a');
		await screen.until(shows(1));
		return percentile(await repeat(keyCount, async index => {
			await betweenKeys();
			const sentAt = screen.send('a');
			return await screen.until(shows(index + 2)) - sentAt;
		}), 95);
	});
}
