import {Box} from 'ink';
import {screenParts} from '../frame/screen.js';
import type {Screen, State} from '../state.js';
import {Bottom} from './bottom.js';
import {Lines} from './lines.js';

/** A transcript, a page or the checklist, over the whole terminal. */
export function Cover({state, screen}: {readonly state: State; readonly screen: Screen}) {
	const {header, body, height, bottomRule, footer} = screenParts(state, screen);
	return (
		<>
			<Lines lines={header}/>
			<Box height={height} flexShrink={0}><Lines lines={body}/></Box>
			<Bottom state={state} rule={bottomRule} footer={footer}/>
		</>
	);
}
