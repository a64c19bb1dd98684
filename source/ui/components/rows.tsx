import {useLayoutEffect, useMemo, useState} from 'react';
import {getOrAdd} from '../../basics/maps.js';
import type {Line} from '../../render/text/line.js';
import type {Area} from './measured.js';
import {Lines} from './text.js';

/** What is on screen, for the mouse: `indexes` has the item of each line. */
export type VisibleRows = {area: Area; indexes: number[]; topKey?: string};

type Props<Item> = {
	readonly items: Item[];
	readonly selected: number;
	readonly area: Area;
	/** An item may have any number of lines. Only those near the screen are drawn. */
	readonly draw: (item: Item, isSelected: boolean) => Line[];
	/** Receives what is on screen. It also keeps the scroll position while another view covers the list. */
	readonly shownRef?: {current?: VisibleRows};
};

/** A list that scrolls no more than it takes to show the selected item. */
export function Rows<Item extends {key: string}>({items, selected, area, draw, shownRef}: Props<Item>) {
	// The top row is remembered by its key and not its index, so that rows which arrive above do not move what is on screen.
	const [topKey, setTopKey] = useState(() => shownRef?.current?.topKey);
	const getLines = useMemo(() => {
		const drawn = new Map<string, Line[]>();
		return (index: number, isSelected: boolean) => getOrAdd(drawn, `${index} ${isSelected}`, () => draw(items[index]!, isSelected));
	}, [items, draw]);
	const lines = useMemo(() => {
		const top = items.findIndex(({key}) => key === topKey);
		return visibleLines(index => getLines(index, index === selected), {top, selected, count: items.length, height: area.height});
	}, [items, selected, area, getLines, topKey]);
	const shown = useMemo(() => lines.map(({line}) => line), [lines]);
	const newTopKey = lines[0]?.index ? items[lines[0].index]!.key : undefined;
	if (newTopKey !== topKey) {
		setTopKey(newTopKey);
	}

	useLayoutEffect(() => {
		if (shownRef) {
			shownRef.current = {area, topKey, indexes: lines.map(({index}) => index)};
		}
	});
	return <Lines lines={shown}/>;
}

function visibleLines(getLines: (index: number) => Line[], {top, selected, count, height}: Record<'top' | 'selected' | 'count' | 'height', number>) {
	const firstVisibleIndex = (last: number, floor: number) => {
		let first = last;
		for (let used = getLines(last).length; first > floor && used + getLines(first - 1).length <= height; first--) {
			used += getLines(first - 1).length;
		}

		return first;
	};

	const linesFrom = (first: number) => {
		const lines = [];
		for (let index = first; index < count && lines.length < height; index++) {
			lines.push(...getLines(index).map(line => ({line, index})));
		}

		return lines.slice(0, height);
	};

	const lines = linesFrom(firstVisibleIndex(selected, Math.max(0, top)));
	return lines.length < height ? linesFrom(firstVisibleIndex(count - 1, 0)) : lines;
}
