export const exitCodes = {
	done: 0,
	nothingFound: 1,
	failed: 2,
	cancelled: 130,
} as const;

/** A failure that the user can act on: shown without a stack, and followed by what to try. */
export class UserError extends Error {
	override name = 'UserError';

	constructor(message: string, readonly hint: string, readonly exitCode: number = exitCodes.failed) {
		super(message);
	}
}

export function cancelledError(): UserError {
	return new UserError('Cancelled.', '', exitCodes.cancelled);
}

export function errorCode(error: unknown): string | undefined {
	return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** Whether a system call failed, as opposed to our own code. */
export function isSystemError(error: unknown): boolean {
	return error instanceof Error && 'syscall' in error;
}

export function isMissing(error: unknown): boolean {
	return errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR';
}

const reasons: Record<string, string> = {
	EACCES: 'permission denied',
	EPERM: 'permission denied',
	ENOENT: 'it does not exist',
	ENOTDIR: 'a part of the path is not a folder',
	EISDIR: 'it is a folder',
	ELOOP: 'a symlink loop',
	ENOSPC: 'the disk is full',
	EDQUOT: 'the disk quota is used up',
	EROFS: 'the file system is read-only',
};

/** Why something failed, in words that fit after a colon. */
export function describeError(error: unknown): string {
	return reasons[errorCode(error) ?? ''] ?? (error instanceof Error ? error.message : String(error));
}

/** Returns what `work` returns, or undefined if it throws. It is for what must not fail the user's command, such as bookkeeping on a full disk. */
export function attempt<Value>(work: () => Value): Value | undefined {
	try {
		return work();
	} catch {
		return undefined;
	}
}
