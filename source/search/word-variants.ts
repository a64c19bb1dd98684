// The forms of an English word that a stemmer does not connect: British and American spellings, and irregular verbs.

/** Each rule gives the other spelling of the words that it matches. One that gives a word that does not exist does no harm. */
const spellingRules: Array<[pattern: RegExp, replacement: string]> = [
	[/(?<=..[^o][iy])s(?=(?:e|es|ed|ers?|ing|ations?|able)$)/, 'z'],
	[/(?<=..[^o][iy])z(?=(?:e|es|ed|ers?|ing|ations?|able)$)/, 's'],
	[/(?<=...)our(?=(?:s|ed|ing|al|ful|ites?)?$)/, 'or'],
	[/(?<=...)or(?=(?:s|ed|ing|al|ful|ites?)?$)/, 'our'],
	[/(?<=..[bt])re(?=s?$)/, 'er'],
	[/(?<=^cent|met|^lit|^fib)er(?=s?$)/, 're'],
	[/(?<=^licen|^defen|^offen)c(?=e)/, 's'],
	[/(?<=^licen|^defen|^offen)s(?=e)/, 'c'],
	[/(?<=..[aei]log)ue(?=s?$)/, ''],
	[/(?<=..[aei]log)(?=s?$)/, 'ue'],
];

const sameWords = `
	grey gray, artefact artifact, judgement judgment, index indices, child children, matrix matrices, person people,
	break broke broken, bring brought, build built, catch caught, choose chose chosen, draw drew drawn, find found, forget forgot forgotten,
	freeze froze frozen, give gave given, grow grew grown, hang hung, hide hid hidden, hold held, keep kept, lose lost, make made,
	override overrode overridden, overwrite overwrote overwritten, pay paid, rebuild rebuilt, rewind rewound, rewrite rewrote rewritten,
	run ran, send sent, show shown, speed sped, spend spent, stick stuck, take took taken, throw threw thrown, write wrote written
`.split(',').map(group => group.trim().split(' '));

/** `forms` are a word's regular forms, the word itself first. */
export function findVariants(forms: string[]): string[] {
	const [word = ''] = forms;
	const respelt = spellingRules.filter(([pattern]) => pattern.test(word)).map(([pattern, replacement]) => word.replace(pattern, replacement));
	const irregular = sameWords.find(group => group.some(member => forms.includes(member))) ?? [];
	return [...respelt, ...irregular].filter(variant => !forms.includes(variant));
}
