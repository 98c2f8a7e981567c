export const ReadableStream: typeof globalThis.ReadableStream = globalThis.ReadableStream;
