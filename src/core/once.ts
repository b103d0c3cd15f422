/** Calls `make` the first time only. */
export function once<Arguments extends unknown[], Value>(make: (...values: Arguments) => Value): typeof make {
  let made: Value | undefined;
  return (...values) => (made ??= make(...values));
}

/** Calls `make` once for each key. */
export function onceEach<Key, Value>(make: (key: Key) => Value): typeof make {
  const made = new Map<Key, { value: Value }>();
  return (key) => {
    const known = made.get(key) ?? { value: make(key) };
    made.set(key, known);
    return known.value;
  };
}
