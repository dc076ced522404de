// Declares the module that `cargo xtask dist` generates for the loader.
declare module 'hitl-generated' {
  export const createGlue: typeof import('../../dist/client.js').createGlue
  export const compressedModule: Uint8Array<ArrayBuffer>
  export const styles: string
}
