import type {Command} from '../command.js';

export const memoryCommands: Command[] = [];
