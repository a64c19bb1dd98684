import {Conversation} from '../../source/transcript/conversation.js';
import {summarize} from '../../source/transcript/read.js';
import {createHome} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';

export const newTranscript = options => new Transcript(createHome(), options);

export const summaryOf = transcript => summarize(transcript.save().path);

export const itemsOf = transcript => [...new Conversation(transcript.path, {summary: summaryOf(transcript)})];

/** Each item as `kind: text`, with a `~` before those that were rewound. */
export const outline = transcript => itemsOf(transcript).map(item => `${item.isRewound ? '~' : ''}${item.notice ?? item.kind}: ${item.text ?? item.tool ?? item.mediaType}`);

export const text = text => ({type: 'text', text});

export const image = bytes => ({type: 'image', source: {type: 'base64', media_type: 'image/png', data: Buffer.alloc(bytes).toString('base64')}});
