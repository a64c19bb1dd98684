// Runs secretlint's rules without its core, which keeps a profiler entry for every text and obeys `secretlint-disable` in it.
import type {rules as recommendedRules} from '@secretlint/secretlint-rule-preset-recommend';

type Rule = typeof recommendedRules[number];
type Context = Parameters<Rule['create']>[0];
type Source = Parameters<NonNullable<ReturnType<Rule['create']>['file']>>[0];

/** Gives the keys and tokens that a text holds. */
export type TokenFinder = (text: string) => string[];

// These need a whole file, or report more or less than the secret itself. patterns.ts covers what they find.
const unusedRules = /-(?:aws|gcp|basicauth|database-connection-string|privatekey|filter-comments)$/;

export async function loadTokenFinder(): Promise<TokenFinder> {
	const {rules} = await import('@secretlint/secretlint-rule-preset-recommend');
	const ranges: Array<readonly number[]> = [];
	const context = {
		createTranslator: () => (messageId: string) => ({messageId}),
		report({range}: Parameters<Context['report']>[0]) {
			ranges.push(range);
		},
	} as unknown as Context;
	const scanners = rules.filter(({meta}) => !unusedRules.test(meta.id)).map(rule => rule.create(context, {}));
	return content => {
		const source: unknown = {content, contentType: 'text', ext: '', filePath: undefined};
		for (const scanner of scanners) {
			void scanner.file?.(source as Source);
		}

		return ranges.splice(0).map(([start, end]) => content.slice(start, end));
	};
}
