// Addresses of the pages: `#/name/argument`.

export const linkTo = (name: string, argument: string) =>
  `#/${name}/${argument.split('/').map(encodeURIComponent).join('/')}`;

export function routeOf(hash: string): { name: string; argument: string } {
  const [, name, argument] = /^#?\/?([^/]*)\/?(.*)$/s.exec(hash)!;
  try {
    return { name, argument: decodeURIComponent(argument) };
  } catch {
    // It was typed by hand, with a bare per cent sign.
    return { name, argument };
  }
}
