import {Box, Text} from 'ink';
import {createContext, use} from 'react';
import {paint, type Line, type Palette} from '../../render/text.js';

export const PaletteContext = createContext<Palette>('colour');

/** Lines that `render/` has already cut to their width. */
export function Lines({lines}: {readonly lines: Line[]}) {
	const palette = use(PaletteContext);
	return (
		<Box flexDirection='column' flexShrink={0} height={lines.length}>
			<Text wrap='truncate-end'>{lines.map(line => paint(line, palette)).join('\n')}</Text>
		</Box>
	);
}
