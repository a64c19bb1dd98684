import {Box, Text, type TextProps} from 'ink';
import {useMemo, type ReactNode} from 'react';
import {line, paint, restyle, type Line, type Style} from '../../render/text/line.js';
import {useApp} from '../hooks/use-store.js';

type StyledProps = {readonly children: string | Line; readonly style?: Style; readonly wrap?: TextProps['wrap']};

/** Use this and not Ink's Text: it drops escape sequences from the user's text, and obeys NO_COLOR. */
export function Styled({children, style, wrap = 'truncate-end'}: StyledProps) {
	const {palette} = useApp().host;
	return <Text wrap={wrap}>{paint(style ? restyle(line(children), style) : line(children), palette)}</Text>;
}

/** Lines that `render/` has already cut to their width. */
export function Lines({lines}: {readonly lines: Line[]}) {
	const {palette} = useApp().host;
	const text = useMemo(() => lines.map(line => paint(line, palette)).join('\n'), [lines, palette]);
	return (
		<Box flexShrink={0} height={lines.length}>
			<Text wrap='truncate-end'>{text}</Text>
		</Box>
	);
}

const rule = {borderStyle: 'single', borderDimColor: true, borderBottom: false, borderLeft: false, borderRight: false} as const;

/** A line across the screen, with a remark near its end. */
export function Rule({children}: {readonly children?: ReactNode}) {
	return (
		<Box flexShrink={0} height={1}>
			<Box {...rule} flexGrow={1}/>
			{children !== undefined && <><Box paddingX={1}>{children}</Box><Box {...rule} width={2} flexShrink={0}/></>}
		</Box>
	);
}
