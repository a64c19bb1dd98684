import type {ScreenProps} from '../app.js';
import {useLoad} from '../hooks/use-load.js';

/** Draws a screen by its view's component, and keeps it true to the disk. */
export function ScreenView({screen, isPreview = false}: ScreenProps<any> & {readonly isPreview?: boolean}) {
	const {app, view} = screen;
	useLoad(screen, async () => {
		if (screen.revision !== app.state.revision) {
			screen.revision = app.state.revision;
			// What can no longer be loaded stays as it was.
			await view.refresh?.(screen).catch(() => undefined);
		}
	});
	const Component = (isPreview ? view.Preview : undefined) ?? view.Component;
	return <Component screen={screen}/>;
}
