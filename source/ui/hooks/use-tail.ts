import {useEffect} from 'react';
import {move, type Scrolling} from '../actions/scrolling.js';
import type {Screen} from '../app.js';
import type {Reader} from '../reader/reader.js';

const tailMilliseconds = 200;

/** Shows new turns as they are written, for as long as the transcript is on screen. */
export function useTail<State extends Scrolling<Reader>>(screen: Screen<State>): void {
	useEffect(() => {
		const {pane} = screen.state;
		const timer = setInterval(() => pane.poll() && move(screen), tailMilliseconds);
		return () => {
			clearInterval(timer);
			pane.stopSearching();
		};
	}, [screen]);
}
