import type {Command} from '../command.js';

export const fleetCommands: Command[] = [];
