// Builds a message to the model with the `user` role.
import { randomUUID } from 'node:crypto'

/** @param {string} text */
export const createUserMessage = text => ({ id: randomUUID(), role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text }] })
