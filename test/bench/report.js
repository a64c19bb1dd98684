// One line a figure: what was measured, beside its baseline and its target.
const formats = {
	time: value => value < 10_000 ? `${value.toFixed(value < 100 ? 1 : 0)} ms` : `${(value / 1000).toFixed(1)} s`,
	bytes: value => `${(value / 1e6).toFixed(value < 1e8 ? 1 : 0)} MB`,
	share: value => `${(value * 100).toFixed(1)}%`,
	count: String,
};

const widths = [50, 10, 10, 7, 10];

export function printHeading() {
	printCells(['', 'ccmuster', 'baseline', 'ratio', 'target'], '');
}

/**
With `against`, the name of a baseline, `target` is the highest ratio that holds. Without, it is the highest value.
A figure without a target is there to be seen. `missing` says why there is no value, or no baseline.
*/
export function printFigure({label, unit = 'time', value, baseline, against, target, missing}) {
	const format = number => number === undefined ? '' : formats[unit](number);
	const ratio = value / baseline;
	const judged = against ? ratio : value;
	const goal = target !== undefined && `≤ ${against ? `${target}×` : format(target)}`;
	const verdict = goal ? (judged <= target ? 'holds' : 'MISSED') : '';
	printCells(
		[label, format(value), format(baseline), Number.isNaN(ratio) ? '' : `${ratio.toFixed(2)}×`, goal || ''],
		missing ? `not run: ${missing}` : `${verdict.padEnd(6)}  ${against ?? ''}`,
	);
}

function printCells([label, ...cells], remark) {
	console.log([label.padEnd(widths[0]), ...cells.map((cell, index) => cell.padStart(widths[index + 1])), ` ${remark}`].join(' ').trimEnd());
}
