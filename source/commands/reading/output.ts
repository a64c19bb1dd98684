// What `show` and `changes` have in common: how their text is drawn, and the warning about secrets.
import process from 'node:process';
import type {Session} from '../../catalog/session.js';
import type {Redact} from '../../redaction/redact.js';
import type {RenderOptions} from '../../render/conversation/render-options.js';
import {paletteFor} from '../../render/text/line.js';
import {note, outputWidth, warn} from '../output.js';

export function outputRenderOptions({cwd}: Session): RenderOptions {
	// Nothing is wrapped in a pipe, so that grep finds a phrase whole.
	const width = process.stdout.isTTY ? outputWidth() : Number.POSITIVE_INFINITY;
	return {width, hasColour: paletteFor(process.stdout) === 'colour', now: Date.now(), cwd};
}

/** Checks what a command prints, so that it can end with a warning on stderr if that held a secret. */
export class SecretWatch {
	#hasSecret = false;

	constructor(private readonly redact: Redact, private readonly isRedacted: boolean) {}

	see(printed: unknown): void {
		this.#hasSecret ||= !this.isRedacted && this.redact(printed) !== printed;
	}

	report(): void {
		if (this.isRedacted) {
			note('Redaction is a best effort: read this before you share it.');
		} else if (this.#hasSecret) {
			warn('This output holds what looks like a key, a token or a password. --redact masks those.');
		}
	}
}
