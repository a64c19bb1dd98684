// Stands in for Ink's own Output inside its bundle. That one makes an object of every cell on screen, which took
// nine tenths of a frame. Our boxes neither overlap nor clip, so a row is only its pieces with spaces between them.
import stringWidth from './ink-width.js';

type Transformer = (line: string, index: number) => string;

export default class Output {
	private readonly rows: Array<Array<{column: number; text: string}>>;

	constructor({height}: {height: number}) {
		this.rows = Array.from({length: height}, () => []);
	}

	write(column: number, row: number, text: string, {transformers}: {transformers: Transformer[]}): void {
		for (const [index, line] of text.split('\n').entries()) {
			let transformed = line;
			for (const transform of transformers) {
				transformed = transform(transformed, index);
			}

			this.rows[row + index]?.push({column, text: transformed});
		}
	}

	get(): {output: string; height: number} {
		const lines = this.rows.map(pieces => {
			let line = '';
			let used = 0;
			for (const {column, text} of pieces.sort((a, b) => a.column - b.column)) {
				line += ' '.repeat(Math.max(0, column - used)) + text;
				used = Math.max(used, column) + stringWidth(text);
			}

			return line.trimEnd();
		});
		return {output: lines.join('\n'), height: lines.length};
	}
}
