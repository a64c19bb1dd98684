import {expect, test} from 'vitest';
import {withoutLineNumbers} from '../../../source/claude/records/tools.js';

test.for([
	['Read', '516\tconst a = 1;\n517\t\treturn 42;\n518\t', 'const a = 1;\n\treturn 42;\n'],
	['an older Read', '   516→const a = 1;\n   517→b', 'const a = 1;\nb'],
	['a file of one line', '1\tonly', 'only'],
	['the snippet after an older Edit', 'The file was updated:\n     7→a\n     8→b', 'The file was updated:\na\nb'],
	['the sizes that du prints', '517\t./a\n12\t./b', '517\t./a\n12\t./b'],
])('line numbers are not text: %s', ([, text, expected]) => {
	expect(withoutLineNumbers(text)).toBe(expected);
});
