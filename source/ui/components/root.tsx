import {Box, Text} from 'ink';
import type {App} from '../app.js';
import {AppContext, useStore} from '../hooks/use-store.js';
import {isTooSmall} from '../terminal/terminal.js';
import {Footer} from './footer.js';
import {ScreenView} from './screen-view.js';

export function Root({app}: {readonly app: App}) {
	const {size, screens} = useStore(app);
	if (isTooSmall(size)) {
		return <Box width={size.width}><Text>Too small</Text></Box>;
	}

	const top = screens.at(-1)!;
	const {placement} = top.view;
	const full = screens.findLastIndex(({view}) => !view.placement);
	return (
		<AppContext value={app}>
			<Box flexDirection='column' paddingX={1} {...size}>
				<Box flexDirection='column' flexGrow={1} flexBasis={0} overflow='hidden'>
					<ScreenView key={full} screen={screens[full]!}/>
				</Box>
				{placement === 'dialog' && (
					<Box borderDimColor borderStyle='round' flexDirection='column' flexShrink={0} paddingX={1}>
						<ScreenView screen={top}/>
					</Box>
				)}
				<Box flexShrink={0} columnGap={2}>
					{placement === 'footer' && <ScreenView screen={top}/>}
					<Footer screen={top}/>
				</Box>
			</Box>
		</AppContext>
	);
}
