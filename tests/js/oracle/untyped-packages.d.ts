declare module 'gltf-validator' {
  export function validateBytes(
    bytes: Uint8Array,
    options: { maxIssues: number; externalResourceFunction: (uri: string) => Promise<Uint8Array> },
  ): Promise<{ issues: { messages: { code: string; message: string; severity: number; pointer?: string }[] } }>;
}

declare module 'gltfpack' {
  export function pack(
    args: string[],
    files: { read: (path: string) => Uint8Array; write: (path: string, bytes: Uint8Array) => void },
  ): Promise<string>;
}
