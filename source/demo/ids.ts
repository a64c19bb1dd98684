import {createHash} from 'node:crypto';

/** A session id that is the same in every run of the demo. */
export function idFor(key: string): string {
	return createHash('sha256').update(key).digest('hex').replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-a$4-$5');
}
