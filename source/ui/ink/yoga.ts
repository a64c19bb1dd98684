// In the bundle, Ink gets its layout engine from here, so that loading it needs no top-level await. See build.js.
import {loadYoga} from 'yoga-layout/load';

export const yoga = {};

export async function prepareYoga(): Promise<void> {
	Object.assign(yoga, await loadYoga());
}
