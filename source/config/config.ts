// The optional configuration file. See docs/configuration.md.
import path from 'node:path';
import {UserError, isMissing, describeError} from '../basics/errors.js';
import {readText} from '../basics/files.js';
import {isObject} from '../basics/json.js';
import {xdgConfigFolder} from '../basics/paths.js';
import {formatPath} from '../basics/wording.js';

/** The values of the `restoreIn` setting and of `restore --in`. */
export const restoreTargets = [
	'tmux', 'terminal', 'print', 'terminal-app', 'iterm2', 'ghostty', 'kitty', 'wezterm', 'zellij', 'gnome-terminal', 'konsole', 'windows-terminal',
] as const;

export type Config = {
	/** Arguments that Claude Code gets at every resume. */
	claudeArguments: string[];
	/** The default for `restore --layout`. */
	restoreLayout?: 'single' | 'original';
	/** The default for `restore --in`. */
	restoreIn?: typeof restoreTargets[number];
	/** A command that opens a window where there is no tmux. It holds `{command}`, and may hold `{cwd}`. */
	openCommand?: string[];
	/** Queries whose sessions count as hidden. */
	hide: string[];
	/** The keys of each action that the user has rebound. The picker checks the names. */
	keys: Record<string, string | string[]>;
	/** Whether the picker stays open when it opens a session, as with `--stay`. */
	stay: boolean;
	/** Whether a picker that stays open rings, notifies and sets the title when a session needs the user. */
	notify: boolean;
};

const isText = (value: unknown) => typeof value === 'string' && !value.includes('\0');
const isTextList = (value: unknown): value is string[] => Array.isArray(value) && value.every(item => isText(item));

type Setting = {expected: string; isValid: (value: unknown) => boolean};

const trueOrFalse: Setting = {expected: 'true or false', isValid: value => typeof value === 'boolean'};

function oneOf(choices: readonly string[]): Setting {
	const quoted = choices.map(choice => `"${choice}"`);
	return {expected: `${quoted.slice(0, -1).join(', ')} or ${quoted.at(-1)}`, isValid: value => choices.includes(value as string)};
}

const settings: Record<keyof Config, Setting> = {
	claudeArguments: {expected: 'a list of strings, such as ["--model", "opus"]', isValid: isTextList},
	restoreLayout: oneOf(['single', 'original']),
	restoreIn: oneOf(restoreTargets),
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
	stay: trueOrFalse,
	notify: trueOrFalse,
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

	return {claudeArguments: [], hide: [], keys: {}, stay: false, notify: true, ...values};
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
