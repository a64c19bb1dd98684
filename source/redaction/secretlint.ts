// Runs secretlint's recommended rules. Its core is not used, because that keeps a profiler entry for every text and obeys `secretlint-disable` in it.
import type {rules as recommendedRules} from '@secretlint/secretlint-rule-preset-recommend';
import {findMatches, type SecretRange} from './ranges.js';

type Rule = typeof recommendedRules[number];
type RuleContext = Parameters<Rule['create']>[0];
type RuleSource = Parameters<NonNullable<ReturnType<Rule['create']>['file']>>[0];

// These rules need a whole file, or report more or less than the secret itself. tokens.ts and credentials.ts cover what they find.
const unusedRules = /-(?:aws|gcp|basicauth|database-connection-string|privatekey|filter-comments)$/;

// Every token is one long word, and the rules are many times quicker when shown only those.
// Of a longer word, such as an image in base64, only the start is scanned, since a regular expression can overflow the stack on megabytes.
const longWord = /(?<![\w+/=.:-])[\w+/=.:-]{20,8000}/g;
const mayHoldToken = /\d[A-Za-z]|[A-Z][A-Z\d]|[a-zA-Z\d]{24}/;

export async function loadSecretlint(): Promise<(text: string) => SecretRange[]> {
	const {rules} = await import('@secretlint/secretlint-rule-preset-recommend');
	const reported: SecretRange[] = [];
	const context = {
		createTranslator: () => (messageId: string) => ({messageId}),
		report({range: [start, end]}: Parameters<RuleContext['report']>[0]) {
			reported.push([start, end]);
		},
	} as unknown as RuleContext;
	const scanners = rules.filter(({meta}) => !unusedRules.test(meta.id)).map(rule => rule.create(context, {}));

	function scan(content: string): SecretRange[] {
		const source: unknown = {content, contentType: 'text', ext: '', filePath: undefined};
		for (const scanner of scanners) {
			void scanner.file?.(source as RuleSource);
		}

		return reported.splice(0);
	}

	return text => {
		const words = findMatches(text, longWord).filter(([word]) => mayHoldToken.test(word));
		// Nearly every text holds no token, which one scan of all its words shows.
		if (words.length === 0 || scan(words.map(([word]) => word).join('\n')).length === 0) {
			return [];
		}

		return words.flatMap(({0: word, index}) => scan(word).map(([start, end]): SecretRange => [index + start, index + end]));
	};
}
