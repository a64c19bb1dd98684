import {Box} from 'ink';
import {pickerParts} from '../frame/picker.js';
import type {State} from '../state.js';
import {Bottom} from './bottom.js';
import {Lines} from './lines.js';

const noBorder = {borderTop: false, borderRight: false, borderBottom: false, borderLeft: false};

export function Picker({state}: {readonly state: State}) {
	const {geometry: {list: area, preview: side}, header, list, preview, bottomRule, footer} = pickerParts(state);
	const divider = side?.isBeside ? {borderLeft: true, marginLeft: 1, paddingLeft: 1} : {borderTop: true};
	// Ink does not lay a box out again when its border changes sides, so the key makes it a new box.
	return (
		<>
			<Lines lines={header}/>
			<Box flexDirection={side?.isBeside ? 'row' : 'column'} flexGrow={1}>
				<Box width={area.width} height={area.height} flexShrink={0}><Lines lines={list}/></Box>
				{side && <Box key={side.isBeside ? 'beside' : 'below'} borderDimColor borderStyle='single' flexGrow={1} {...noBorder} {...divider}><Lines lines={preview}/></Box>}
			</Box>
			<Bottom state={state} rule={bottomRule} footer={footer}/>
		</>
	);
}
