import {span, styles, type Line, type Style} from '../text/line.js';
import {findLanguage} from './languages.js';
import {library} from './libraries.js';
import {splitRows, type RenderOptions} from './render-options.js';

const loadCore = async () => import('highlight.js/lib/core');

// Some grammars take quadratic time.
const highlightLimit = 12_000;

// Magenta and yellow are left out, as they call for attention everywhere else.
const scopes: Array<[string[], Style]> = [
	[['keyword', 'name', 'selector-tag', 'template-tag'], {colour: 'blue', bold: true}],
	[['string', 'regexp', 'addition'], {colour: 'green'}],
	[['number', 'literal', 'symbol', 'bullet', 'variable'], {colour: 'cyan'}],
	[['title', 'built_in', 'type', 'attr', 'attribute', 'section', 'selector-class'], {colour: 'blue'}],
	[['comment', 'meta', 'quote'], styles.faint],
	[['deletion'], {colour: 'red'}],
	[['subst'], {}],
];

const entities: Record<string, string> = {'&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#x27;': '\''};

/** One line for each row of the code, not yet wrapped. */
export function codeRows(code: string, languageName: string, {hasColour}: RenderOptions): Line[] {
	const rows = splitRows(code);
	const language = hasColour && code.length <= highlightLimit ? findLanguage(languageName) : undefined;
	const core = language && library(loadCore)?.default;
	const grammar = language && library(language.load)?.default;
	if (!core || !grammar) {
		return rows.map(row => [span(row)]);
	}

	const name = language.names[0]!;
	if (!core.listLanguages().includes(name)) {
		core.registerLanguage(name, grammar);
	}

	return fromHtml(core.highlight(rows.join('\n'), {language: name, ignoreIllegals: true}).value);
}

// The only output that highlight.js documents is HTML: nested spans around escaped text.
function fromHtml(html: string): Line[] {
	const rows: Line[] = [[]];
	const open: Array<Style | undefined> = [];
	for (const [token, scope] of html.matchAll(/<span class="(?:hljs-)?([\w-]*)[^>]*>|<\/span>|\n|[^<\n]+/g)) {
		if (scope !== undefined) {
			open.push(scopes.find(([names]) => names.includes(scope))?.[1] ?? open.at(-1));
		} else if (token === '</span>') {
			open.pop();
		} else if (token === '\n') {
			rows.push([]);
		} else {
			rows.at(-1)!.push(span(token.replaceAll(/&[#\w]+;/g, entity => entities[entity] ?? entity), open.at(-1)));
		}
	}

	return rows;
}
