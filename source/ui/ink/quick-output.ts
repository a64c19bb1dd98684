// Ink's Output makes an object of every cell on screen, which took nine tenths of a frame. Where no text overlaps
// or is cut at its side, a row is only its segments with spaces between them. Any other frame is left to Ink.
import stringWidth from './quick-width.js';

type Clip = {x1?: number; x2?: number; y1?: number; y2?: number};
type Write = {type: 'write'; x: number; y: number; text: string; transformers: Array<(line: string, index: number) => string>};
type Operation = Write | {type: 'clip'; clip: Clip} | {type: 'unclip'};
type Frame = {output: string; height: number};
type Output = {height: number; operations: Operation[]; get(): Frame};
type Segment = {start: number; end: number; text: string};

export function quickened(InkOutput: new (size: unknown) => Output) {
	return class extends InkOutput {
		override get(): Frame {
			const lines = collectSegments(this)?.map(segments => joinSegments(segments));
			return lines && !lines.includes(undefined) ? {output: lines.join('\n'), height: lines.length} : super.get();
		}
	};
}

function collectSegments({height, operations}: Output): Segment[][] | undefined {
	const rows = Array.from({length: height}, (): Segment[] => []);
	const clips: Clip[] = [];
	for (const operation of operations) {
		if (operation.type === 'clip') {
			clips.push(operation.clip);
		} else if (operation.type === 'unclip') {
			clips.pop();
		} else if (!addSegments(operation, clips.at(-1) ?? {}, rows)) {
			return undefined;
		}
	}

	return rows;
}

function addSegments({x, y, text, transformers}: Write, {x1 = 0, x2 = Infinity, y1 = 0, y2 = Infinity}: Clip, rows: Segment[][]): boolean {
	return text.split('\n').every((line, index) => {
		let shown = line;
		for (const transform of transformers) {
			shown = transform(shown, index);
		}

		const end = x + stringWidth(shown);
		if (y + index >= y1 && y + index < y2) {
			rows[y + index]?.push({start: x, end, text: shown});
		}

		return x >= x1 && end <= x2;
	});
}

function joinSegments(segments: Segment[]): string | undefined {
	let line = '';
	let used = 0;
	for (const {start, end, text} of segments.sort((a, b) => a.start - b.start)) {
		if (start < used) {
			return undefined;
		}

		line += ' '.repeat(start - used) + text;
		used = end;
	}

	return line.trimEnd();
}
