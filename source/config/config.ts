// The optional configuration file. See docs/configuration.md.
import path from 'node:path';
import {UserError, isMissing, describeError} from '../basics/errors.js';
import {readText} from '../basics/files.js';
import {isObject} from '../basics/json.js';
import {xdgConfigFolder} from '../basics/paths.js';
import {formatPath} from '../basics/wording.js';

export type Config = {
	/** Added to every resume. */
	claudeArguments: string[];
	/** The default for `restore --layout`. */
	restoreLayout?: 'single' | 'original';
	/** Opens a window where there is no tmux. It holds `{command}`, and may hold `{cwd}`. */
	openCommand?: string[];
	/** Queries whose sessions count as hidden. */
	hide: string[];
	/** The keys of each action that the user has rebound. The picker checks the names. */
	keys: Record<string, string | string[]>;
};

const isText = (value: unknown) => typeof value === 'string' && !value.includes('\0');
const isTextList = (value: unknown): value is string[] => Array.isArray(value) && value.every(item => isText(item));

const settings: Record<keyof Config, {expected: string; isValid: (value: unknown) => boolean}> = {
	claudeArguments: {expected: 'a list of strings, such as ["--model", "opus"]', isValid: isTextList},
	restoreLayout: {expected: '"single" or "original"', isValid: value => value === 'single' || value === 'original'},
	openCommand: {
		expected: 'a program and its arguments, with "{command}" among them, such as ["kitty", "-d", "{cwd}", "{command}"]',
		isValid: value => isTextList(value) && value[0] !== '' && value.slice(1).some(word => word.includes('{command}')),
	},
	hide: {
		expected: 'a list of queries, none of them empty, such as ["project:scratch"]',
		isValid: value => isTextList(value) && value.every(query => query.trim() !== ''),
	},
	keys: {
		expected: 'an object that gives each action a key or a list of keys, such as {"pin": ["ctrl+s", "f3"]}',
		isValid: value => isObject(value) && Object.values(value).every(keys => isText(keys) || isTextList(keys)),
	},
};

export function readConfig(): Config {
	const values = readSettings();
	for (const [key, value] of Object.entries(values)) {
		if (!Object.hasOwn(settings, key)) {
			throw configError(`“${key}” is not a setting`, `The settings are ${Object.keys(settings).join(', ')}.`);
		}

		const {expected, isValid} = settings[key as keyof Config];
		if (!isValid(value)) {
			throw configError(`“${key}” cannot be ${JSON.stringify(value).slice(0, 80)}`, `It must be ${expected}.`);
		}
	}

	return {claudeArguments: [], hide: [], keys: {}, ...values};
}

export function configError(problem: string, hint: string): UserError {
	return new UserError(`In ${formatPath(configPath())}, ${problem}.`, hint);
}

function configPath(): string {
	return path.join(xdgConfigFolder(), 'ccmuster', 'config.json');
}

function readSettings(): Record<string, unknown> {
	let value: unknown;
	try {
		value = JSON.parse(readText(configPath()).trim() || '{}');
	} catch (error) {
		if (isMissing(error)) {
			return {};
		}

		const hint = error instanceof SyntaxError ? 'It must be JSON in UTF-8, without comments or trailing commas.' : 'Fix it or remove it.';
		throw new UserError(`Cannot read ${formatPath(configPath())}: ${describeError(error)}.`, hint);
	}

	if (!isObject(value)) {
		throw configError('the settings are not an object', 'Write them as {"claudeArguments": ["--model", "opus"]}.');
	}

	return value;
}
