import fs from 'node:fs';
import path from 'node:path';
import {afterEach, expect, test, vi} from 'vitest';
import {readConfig} from '../../source/config/config.js';
import {createHome, root} from '../helpers/home.js';

function read(text) {
	const home = createHome();
	home.write('elsewhere/ccmuster/config.json', text);
	vi.stubEnv('XDG_CONFIG_HOME', home.at('elsewhere'));
	return readConfig();
}

afterEach(() => {
	vi.unstubAllEnvs();
});

test('no file, or an empty one, gives the defaults', () => {
	const defaults = {claudeArguments: [], hide: [], keys: {}, stay: false, notify: true};
	expect([readConfig(), read('\n')]).toEqual([defaults, defaults]);
});

test('the example in the docs is read whole, with a BOM and CRLF too', () => {
	const [, example] = /```json\n([^`]*)/.exec(fs.readFileSync(path.join(root, 'docs/configuration.md'), 'utf8'));
	expect(read(`\uFEFF${example.replaceAll('\n', '\r\n')}`)).toMatchObject(JSON.parse(example));
});

test.each([
	['{"claudeArguments": "--model opus"}', /“claudeArguments” cannot be "--model opus".*a list of strings/],
	['{"restoreLayout": "tiled"}', /“restoreLayout”.*"single" or "original"/],
	['{"restoreIn": "xterm"}', /“restoreIn”.*"tmux", "terminal".* or "windows-terminal"/],
	['{"stay": "yes"}', /“stay”.*true or false/],
	['{"openCommand": ["kitty"]}', /“openCommand”.*{command}/],
	['{"hide": [" "]}', /“hide”.*none of them empty/],
	['{"keys": {"pin": 3}}', /“keys”.*a key or a list of keys/],
	['{"constructor": 1}', /“constructor” is not a setting.*claudeArguments/],
	['[]', /not an object/],
	['{"hide": [],}', /config\.json.*trailing commas/],
])('%s is refused with what was expected', (text, reason) => {
	expect(() => read(text)).toThrow(expect.toSatisfy(({message, hint}) => reason.test(`${message} ${hint}`)));
});
