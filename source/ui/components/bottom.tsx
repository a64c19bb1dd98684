import {Box} from 'ink';
import type {Line} from '../../render/text.js';
import {dialogPart} from '../frame/dialog.js';
import type {State} from '../state.js';
import {Lines} from './lines.js';

/** The footer, under a rule or under the open dialog. */
export function Bottom({state, rule, footer}: {readonly state: State; readonly rule: Line; readonly footer: Line}) {
	const dialog = dialogPart(state);
	return (
		<>
			{dialog
				? <Box borderDimColor borderStyle='round' paddingX={1} flexShrink={0}><Lines lines={dialog.lines}/></Box>
				: <Lines lines={[rule]}/>}
			<Lines lines={[footer]}/>
		</>
	);
}
