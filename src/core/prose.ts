const PROSE = /\.(md|markdown|rst|adoc)$|(^|\/)(README|CHANGELOG|CHANGES|NEWS|LICEN[SC]E)(\.txt)?$/i;

export function isProse(path: string): boolean {
  return PROSE.test(path);
}
