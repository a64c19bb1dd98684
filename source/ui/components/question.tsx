import {Box} from 'ink';
import {wrapText} from '../../render/text/layout.js';
import {styles} from '../../render/text/line.js';
import {useApp, useStore} from '../hooks/use-store.js';
import {Lines, Styled} from './text.js';

const leastHeightForText = 14;

/** The top of a dialog. A short terminal gets only the title. */
export function Question({title, text}: {readonly title: string; readonly text: string}) {
	const {size} = useStore(useApp());
	return (
		<Box flexDirection='column'>
			<Styled style={styles.strong}>{title}</Styled>
			{size.height >= leastHeightForText && <Lines lines={wrapText(text, size.width - 6)}/>}
		</Box>
	);
}
