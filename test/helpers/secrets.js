// Made-up secrets. They are put together here so that no scanner takes this file for a leak.
const random = (length, alphabet = 'aB3dE5gH7jK9mN1pQ') => alphabet.repeat(length).slice(0, length);

export const secrets = {
	anthropic: `sk-ant-api03-${random(93)}AA`,
	github: `ghp_${random(36)}`,
	aws: `AKIA${random(16, 'Q7W3E5R2')}`,
	slack: ['xoxb', '1234567890', '1234567890123', random(24)].join('-'),
	webhook: `https://hooks.slack.com/services/T${random(8)}/B${random(8)}/${random(24)}`,
	sendgrid: `SG.${random(22)}.${random(43)}`,
	shopify: `shpat_${random(32)}`,
	linear: `lin_api_${random(40)}`,
	stripe: `sk_live_${random(24)}`,
	jwt: `eyJ${random(20)}.eyJ${random(30)}.${random(43)}`,
};

export const keyLines = [`MIIE${random(60)}`, random(64, 'Zy8Xw6Vu4'), 'c2hvcnQ='];

export const privateKey = ['-----BEGIN RSA PRIVATE KEY-----', ...keyLines, '-----END RSA PRIVATE KEY-----'].join('\n');
