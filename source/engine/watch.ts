import fs from 'node:fs';
import path from 'node:path';

/** Watches a few folders, none recursively: watchers are a scarce resource that editors need too. */
export class FolderWatch {
	private readonly watchers = new Map<string, fs.FSWatcher>();

	constructor(private readonly limit: number, private readonly onChange: (folder: string, name: string) => void) {}

	/** Watches these folders, from the first up to the limit. Returns whether any is new, in which case a change may just have been missed. */
	follow(folders: string[]): boolean {
		const wanted = new Set([...new Set(folders)].slice(0, this.limit));
		for (const folder of [...this.watchers.keys()].filter(folder => !wanted.has(folder))) {
			this.forget(folder);
		}

		const added = [...wanted].filter(folder => !this.watchers.has(folder) && this.add(folder));
		return added.length > 0;
	}

	private add(folder: string): boolean {
		try {
			this.watchers.set(folder, fs.watch(folder, (_, name) => {
				// A folder that is removed and made again needs a new watcher.
				if (name === null || path.basename(folder) === name) {
					this.forget(folder);
				}

				this.onChange(folder, name ?? '');
			}).on('error', () => {
				this.forget(folder);
			}));
			return true;
		} catch {
			// It is missing, or the system has no watchers left. The slow poll covers both.
			return false;
		}
	}

	private forget(folder: string): void {
		this.watchers.get(folder)?.close();
		this.watchers.delete(folder);
	}
}
