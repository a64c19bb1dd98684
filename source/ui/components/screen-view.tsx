import type {ScreenProps} from '../app.js';
import {useLoad} from '../hooks/use-load.js';

/** Draws a screen by its view's component, and reloads it when something changes on disk. */
export function ScreenView({screen, isPreview = false}: ScreenProps<any> & {readonly isPreview?: boolean}) {
	const {app, view} = screen;
	useLoad(screen, async () => {
		if (screen.revision !== app.state.revision) {
			screen.revision = app.state.revision;
			// If reloading fails, as when the file was deleted, the screen keeps what it shows.
			await view.refresh?.(screen).catch(() => undefined);
		}
	});
	const Component = (isPreview ? view.Preview : undefined) ?? view.Component;
	return <Component screen={screen}/>;
}
