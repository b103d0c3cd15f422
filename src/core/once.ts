/** Calls `make` the first time only. */
export function once<Arguments extends unknown[], Value>(make: (...values: Arguments) => Value): typeof make {
  let made: Value | undefined;
  return (...values) => (made ??= make(...values));
}
