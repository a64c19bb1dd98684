import {Box} from 'ink';
import {useLayoutEffect} from 'react';
import {truncate} from '../../render/text/layout.js';
import {line, span, styles} from '../../render/text/line.js';
import type {Screen} from '../app.js';
import {visiblePart, type Field} from '../field.js';
import {useStore} from '../hooks/use-store.js';
import {Measured, type Area} from './measured.js';
import {Styled} from './text.js';

type Props = {
	readonly screen: Screen;
	readonly prompt?: string;
	/** Shown faintly after the text: a placeholder or a completion. */
	readonly suggestion?: string;
};

/** The `field` of a screen that takes text. */
export function TextField({prompt = '❯ ', ...rest}: Props) {
	return (
		<Box flexGrow={1} flexShrink={0} height={1} minWidth={12}>
			<Styled style={styles.selected}>{prompt}</Styled>
			<Measured>{area => <VisibleText {...rest} area={area}/>}</Measured>
		</Box>
	);
}

function VisibleText({screen, suggestion = '', area}: Props & {readonly area: Area}) {
	const {terminal} = screen.app.host;
	const {text, column} = visiblePart(useStore<{field: Field}>(screen).field, area.width);
	const hasFocus = useStore(screen.app).screens.at(-1) === screen;
	useLayoutEffect(() => {
		if (!hasFocus) {
			return undefined;
		}

		terminal.placeCursor({row: area.row, column: area.column + column});
		return () => terminal.placeCursor(undefined);
	}, [terminal, hasFocus, area, column]);
	return <Styled>{truncate(line(text, span(suggestion, styles.faint)), area.width)}</Styled>;
}
