import {Box, measureElement, type BoxProps, type DOMElement} from 'ink';
import {useLayoutEffect, useRef, useState, type ReactNode} from 'react';
import type {Point, Size} from '../terminal/terminal.js';

export type Area = Point & Size;

/** Takes the room that is left, and tells its children how much that is, since only what shows may be laid out. */
export function Measured({children, ...box}: BoxProps & {readonly children: (area: Area) => ReactNode}) {
	const ref = useRef<DOMElement>(null);
	const [area, setArea] = useState<Area>();
	useLayoutEffect(() => {
		const measured = measureArea(ref.current!);
		if (JSON.stringify(measured) !== JSON.stringify(area)) {
			setArea(measured);
		}
	});
	return (
		<Box ref={ref} flexGrow={1} flexBasis={0} overflow='hidden' {...box}>
			{area && area.width > 0 && area.height > 0 && (
				<Box position='absolute' flexDirection='column' width={area.width} height={area.height}>{children(area)}</Box>
			)}
		</Box>
	);
}

function measureArea(element: DOMElement): Area {
	const area = {row: 0, column: 0, ...measureElement(element)};
	for (let node: DOMElement | undefined = element; node?.yogaNode; node = node.parentNode) {
		area.row += node.yogaNode.getComputedTop();
		area.column += node.yogaNode.getComputedLeft();
	}

	return area;
}
