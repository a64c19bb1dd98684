import fs from 'node:fs';
import path from 'node:path';
import {parse} from 'jsonc-parser';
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
	expect([readConfig(), read('\n'), read('// Nothing yet')]).toEqual([defaults, defaults, defaults]);
});

test('the example in the docs is read whole, with a BOM and CRLF too', () => {
	const [, example] = /```jsonc\n([^`]*)/.exec(fs.readFileSync(path.join(root, 'docs/configuration.md'), 'utf8'));
	expect(read(`\uFEFF${example.replaceAll('\n', '\r\n')}`)).toEqual(parse(example, [], {allowTrailingComma: true}));
});

test('comments and trailing commas are read, and // in a string is kept', () => {
	expect(read('{\n// One\n"hide": ["https://x.test", /* two */],\n}').hide).toEqual(['https://x.test']);
});

test('the doctor names each wrong setting with its line, and a syntax error too', async () => {
	const home = createHome();
	const findings = async text => {
		home.write('.config/ccmuster/config.json', text);
		const all = await home.json(['doctor']);
		return all.filter(({check}) => check === 'config-invalid');
	};

	const finding = (line, words) => ({severity: 'error', path: home.at('.config/ccmuster/config.json'), line, message: expect.stringContaining(words)});
	expect(await findings('{\n"sty": true,\n"notify": 0\n}')).toMatchObject([finding(2, '“sty”'), finding(3, '“notify”')]);
	expect(await findings('{\n"hide": ["a"\n}')).toMatchObject([finding(3, 'closing ]')]);
	expect(await findings('{"hide": ["a"],} // Fine')).toEqual([]);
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
	['{"__proto__": {"stay": true}}', /“__proto__” is not a setting/],
	['{\n"stay": true,\n\n"hide": 1\n}', /config\.json on line 4, “hide”/],
	['{\r\n"stay": true\r\n"notify": true\r\n}', /line 3, a comma is missing before "notify"/],
	['{"claudeArguments": ["--model", "opus"}', /line 1, a closing ] is missing before }/],
	['{\n"stay": true\n\n', /line 2, a closing } is missing/],
	['{\n"stay": True}', /line 2, True is not valid JSON/],
	['{\n“stay”: true}', /line 2, “stay” is not valid JSON.*straight double quotes/],
	[String.raw`{"hide": ["project:C:\work"]}`, /line 1, a backslash/],
	[Buffer.from('\uFEFF{"stay": true}', 'utf16le'), /UTF-16.*Save the file as UTF-8/],
	[Buffer.from('{\n"hide": ["café"]}', 'latin1'), /line 2, a character is not in UTF-8/],
])('mistake %# is refused with what was expected', (text, reason) => {
	expect(() => read(text)).toThrow(expect.toSatisfy(({message, hint}) => reason.test(`${message} ${hint}`)));
});
