import {Box} from 'ink';
import {wrapText} from '../../render/text/layout.js';
import {styles} from '../../render/text/line.js';
import {useApp, useStore} from '../hooks/use-store.js';
import {Lines, Styled} from './text.js';

const minHeightForText = 14;

/** The top of a dialog. A short terminal gets only the title. */
export function DialogHeading({title, text}: {readonly title: string; readonly text: string}) {
	const {size} = useStore(useApp());
	return (
		<Box flexDirection='column'>
			<Styled style={styles.strong}>{title}</Styled>
			{size.height >= minHeightForText && <Lines lines={wrapText(text, size.width - 6)}/>}
		</Box>
	);
}
