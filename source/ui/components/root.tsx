import {Box, Text} from 'ink';
import type {Palette} from '../../render/text.js';
import {isTooSmall} from '../frame/geometry.js';
import type {State} from '../state.js';
import {Cover} from './cover.js';
import {PaletteContext} from './lines.js';
import {Picker} from './picker.js';

export function Root({state, palette}: {readonly state: State; readonly palette: Palette}) {
	const {columns, rows} = state.size;
	const screen = state.screens.at(-1);
	if (isTooSmall(state.size)) {
		return <Box width={columns}><Text>Too small</Text></Box>;
	}

	return (
		<PaletteContext value={palette}>
			<Box flexDirection='column' width={columns} height={rows} paddingX={1}>
				{screen ? <Cover state={state} screen={screen}/> : <Picker state={state}/>}
			</Box>
		</PaletteContext>
	);
}
