// The settings of the optional configuration file. See docs/configuration.md.
import {isObject} from '../basics/json.js';
import {ConfigError, readConfigFile, type ConfigFile} from './config-file.js';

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

/** Throws a `ConfigError` for the first mistake in the file. */
export function readConfig(): Config {
	const file = readConfigFile();
	const [error] = checkSettings(file);
	if (error) {
		throw error;
	}

	return {claudeArguments: [], hide: [], keys: {}, stay: false, notify: true, ...file.values};
}

/** Every wrong setting, or else the syntax error that keeps the settings from being read. */
export function findConfigErrors(): ConfigError[] {
	try {
		return checkSettings(readConfigFile());
	} catch (error) {
		if (error instanceof ConfigError) {
			return [error];
		}

		throw error;
	}
}

/** For a mistake that only the user of a setting can see, such as an action that the picker does not have. */
export function configError(problem: string, hint: string, location: string[] = []): ConfigError {
	return new ConfigError(problem, hint, location.length > 0 ? readConfigFile().findLine(location) : undefined);
}

function checkSettings({values, findLine}: ConfigFile): ConfigError[] {
	return Object.entries(values).flatMap(([name, value]) => {
		if (!Object.hasOwn(settings, name)) {
			return new ConfigError(`“${name}” is not a setting`, `The settings are ${Object.keys(settings).join(', ')}.`, findLine([name]));
		}

		const {expected, isValid} = settings[name as keyof Config];
		return isValid(value) ? [] : new ConfigError(`“${name}” cannot be ${JSON.stringify(value).slice(0, 80)}`, `It must be ${expected}.`, findLine([name]));
	});
}
