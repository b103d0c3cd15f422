"""Changes the arguments of a recorded call, and keeps their types. The recorded call stays as it is."""

from __future__ import annotations

import copy
import re
from contextlib import suppress
from functools import partial
from random import Random
from typing import Callable, Dict, Iterator, NamedTuple, Sequence, TypeVar, cast

from .recipe import Recipe, arguments_source, rebuilt
from .recorder import MAX_DEPTH, Call, has_fields

SWEEP_STEPS = 24
SINGLE_DRAWS = 500
SHARE_FROM_FAILING = 0.3
SHARE_CHANGED_TWICE = 0.35
TOKEN = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)
MARKS = " -_.,/"

Item = TypeVar("Item")
Ways = Dict[str, Callable[[], object]]


class Hints(NamedTuple):
    """From the diff and the code around it, and `samples` from the docs."""

    texts: list[str]
    numbers: list[float]
    names: list[str]
    fields: list[str]
    samples: list[str]


class Seed(NamedTuple):
    recipe: Recipe
    weight: int
    is_failing: bool


class Variant(NamedTuple):
    id: int
    seed: int
    changes: list[dict[str, str]]
    recipe: Recipe


class Slot(NamedTuple):
    """A value in a call. Like values of all calls have one `place`."""

    place: str
    value: object
    put: Callable[[object], None]


def neighbours(call: Call) -> Iterator[tuple[str, str, Call]]:
    """Each call that differs in one place, after how ("part", "size", "count" of records or "sweep") and where."""
    for how, place, changed in _neighbours([call.args, call.kwargs], "", 0):
        args, kwargs = cast("tuple[list[object], dict[str, object]]", changed)
        yield how, place, call._replace(args=args, kwargs=kwargs)


def random_variants(calls: list[Call], count: int, seed: int) -> Iterator[Call]:
    """The same calls and seed always give the same variants, so that two programs can be compared."""
    random = Random(seed)
    for _ in range(count if calls else 0):
        call = random.choice(calls)
        values = [*call.args, *call.kwargs.values()]
        for at in random.choices(range(len(values)), k=random.randint(1, 3)) if values else []:
            values[at] = _varied(values[at], random)
        split = len(call.args)
        yield call._replace(args=values[:split], kwargs=dict(zip(call.kwargs, values[split:])))


def _neighbours(value: object, place: str, depth: int) -> Iterator[tuple[str, str, object]]:
    if isinstance(value, bool) or depth > MAX_DEPTH:
        return
    if isinstance(value, (int, float)):
        yield from (("part", place, value + step) for step in (1, -1, 10))
        yield from (("sweep", place, other) for other in _sweep(value))
    elif isinstance(value, str):
        for token in re.finditer(r"[^\W\d_]+|\d+", value):
            for at in sorted({token.start(), token.end() - 1}):
                yield "part", f"{place}@{token.start()}", value[:at] + _next(value[at]) + value[at + 1 :]
        if value[-1:].isalnum():
            yield "size", place, value + value[-1]
        lines = value.splitlines()
        if len(lines) > 1:
            yield "size", place, value.replace(lines[-1], f"{lines[-1]}\n{lines[-1]}", 1)
    elif isinstance(value, (list, tuple)):
        rebuild = getattr(type(value), "_make", type(value))
        for at, item in enumerate(value):
            for how, inner, new in _neighbours(item, f"{place}/{at}", depth + 1):
                yield how, inner, rebuild([*value[:at], new, *value[at + 1 :]])
        if value and isinstance(value, list) and depth > 1:
            how = "size" if isinstance(value[-1], (str, int, float)) else "count"
            yield how, place, value + value[-1:]
            if len(value) > 2:
                yield from ((how, place, shorter) for shorter in (value[1:], value[:-1]))
    elif isinstance(value, dict):
        for key, item in value.items():
            for how, inner, new in _neighbours(item, f"{place}/{key}", depth + 1):
                yield how, inner, {**value, key: new}
    elif has_fields(value):
        for how, inner, fields in _neighbours(vars(value), place, depth):
            other = copy.copy(value)
            vars(other).update(cast("dict[str, object]", fields))
            yield how, inner, other


def _sweep(value: float) -> list[float]:
    """Positive numbers in order: half the value, those around it, and its double."""
    step = max(1, value // 100)
    near = [value + at * step for at in range(-SWEEP_STEPS, SWEEP_STEPS + 1)]
    return [value // 2, *(other for other in near if value // 2 < other < value * 2), value * 2] if value > 2 else []


def _next(character: str) -> str:
    return {"9": "8", "z": "y", "Z": "Y"}.get(character, chr(ord(character) + 1))


def _varied(value: object, random: Random) -> object:
    """A value of the same type and sign, which is likely to be as valid an input as `value` is."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, (int, float)):
        moved = value + random.choice([-3, -2, -1, 1, 2, 3, 5, 8, value])
        return moved if (moved > 0) == (value > 0) else value
    if isinstance(value, str):
        return "".join(_varied_items(list(value), random, lambda _: random.choice(value)))
    if type(value) is list:
        items = _varied_items(value, random, lambda item: _varied(item, random))
        is_sorted = len(value) > 2 and all(type(item) is int for item in value) and value == sorted(value)
        return sorted(items) if is_sorted and random.random() < 0.7 else items
    if type(value) is tuple:
        return tuple(_varied(item, random) if random.random() < 0.5 else item for item in value)
    if type(value) is dict:
        return {key: _varied(item, random) if random.random() < 0.5 else item for key, item in value.items()}
    return value


def _varied_items(items: list[Item], random: Random, change: Callable[[Item], Item]) -> list[Item]:
    if not items:
        return items
    changed = [change(item) if random.random() < 0.3 else item for item in items]
    at = random.randrange(len(items))
    shorter = changed[:at] + changed[at + 1 :]
    return random.choice(
        [changed, changed, shorter or changed, [*changed, copy.deepcopy(changed[at])], changed[at:] + changed[:at]]
    )


def small_changes(seeds: list[Seed | None], hints: Hints, count: int, only: set[int] | None) -> Iterator[Variant]:
    """The seeds, then at most `count` calls that are one or two small changes away from one. Always the same ones."""
    usable = {at: seed for at, seed in enumerate(seeds) if seed}
    yield from (Variant(at, at, [], seed.recipe) for at, seed in usable.items() if only is None or at in only)
    seen = {_key(seed.recipe) for seed in usable.values()}
    random = Random()
    changer = Changer(list(usable.values()), hints, random)
    lots = [at for at, seed in usable.items() for _ in range(seed.weight)]
    for draw in range(count if lots else 0):
        if only is not None and len(seeds) + draw not in only:
            continue
        # Each draw has a seed of its own, so that it can be repeated alone.
        random.seed(draw)
        at = random.choice(lots)
        recipe = usable[at].recipe.copy()
        times = 2 if draw > SINGLE_DRAWS and random.random() < SHARE_CHANGED_TWICE else 1
        # There may be nothing to change, or the value has grown too deep.
        with suppress(IndexError, ValueError, TypeError, OverflowError):
            changes = [changer.change(recipe) for _ in range(times)]
            key = _key(recipe)
            if key not in seen:
                seen.add(key)
                yield Variant(len(seeds) + draw, at, changes, recipe)


def _key(recipe: object) -> str:
    return "".join(f"{it.label}({arguments_source(it.args, it.kwargs, _key)})" for it in cast(Recipe, recipe).steps)


def _slots(value: object, place: str, put: Callable[[object], None], fields: set[str]) -> Iterator[Slot]:
    """Keys that are not among the `fields` that the code knows are all one place, however deep."""
    yield Slot(place, value, put)
    if isinstance(value, Recipe):
        for step in value.steps:
            yield Slot(step.label, step.args, partial(_refill, step.args))
            for at, arg in enumerate(step.args):
                yield from _slots(arg, f"{step.label}/{at}", partial(step.args.__setitem__, at), fields)
            yield from _slots(step.kwargs, f"{step.label}/=", partial(_refill, step.kwargs), fields)
    elif isinstance(value, dict):
        for key, item in value.items():
            free = place if place.endswith("/?") else f"{place}/?"
            inner = f"{place}/{key}" if key in fields or place.endswith("/=") else free
            yield from _slots(item, inner, partial(value.__setitem__, key), fields)
    elif isinstance(value, (list, tuple)):
        items = list(value)

        def put_item(at: int, item: object) -> None:
            items[at] = item
            put(type(value)(items))

        for at, item in enumerate(items):
            yield from _slots(item, f"{place}/*", partial(put_item, at), fields)


def _refill(holder: list[object] | dict[str, object], content: object) -> None:
    holder.clear()
    if isinstance(holder, list):
        holder.extend(cast("list[object]", content))
    else:
        holder.update(cast("dict[str, object]", content))


class Changer:
    """Makes one small change to a call, out of what other calls have in the same place."""

    def __init__(self, seeds: list[Seed], hints: Hints, random: Random) -> None:
        self.hints = hints
        self.fields = set(hints.fields)
        self.random = random
        # By place, the values of all calls and those of the failing ones.
        self.seen: dict[str, list[object]] = {}
        self.failing: dict[str, list[object]] = {}
        for seed in seeds:
            for place, value, _ in self.slots_in(seed.recipe):
                self.seen.setdefault(place, []).append(value)
                if seed.is_failing:
                    self.failing.setdefault(place, []).append(value)

    def slots_in(self, recipe: Recipe) -> list[Slot]:
        return [slot for slot in _slots(recipe, "", lambda _: None, self.fields) if slot.place]

    def pick(self, *items: Item) -> Item:
        return self.random.choice(items)

    def change(self, recipe: Recipe) -> dict[str, str]:
        """Changes `recipe` itself."""
        slots = self.slots_in(recipe)
        weights = [6 if isinstance(it.value, str) else 3 if isinstance(it.value, (int, float)) else 1 for it in slots]
        place, value, put = self.random.choices(slots, weights)[0]
        # What sets off the bug, put into a call that tests something else.
        is_crossed = place in self.failing and self.random.random() < SHARE_FROM_FAILING
        others = self.failing[place] if is_crossed else self.seen.get(place, [value])
        ways: Ways = {"borrowed": lambda: self.random.choice(others)}
        if isinstance(value, bool):
            ways["flipped"] = lambda: not value
        elif isinstance(value, (int, float)):
            ways.update(self.number_ways(value))
        elif isinstance(value, str):
            ways.update(self.text_ways(value, others, slots))
        elif isinstance(value, (list, tuple)):
            ways.update(self.list_ways(value, others, "/" not in place))
        elif isinstance(value, dict):
            ways.update(self.dict_ways(value, others, place.endswith("/=")))
        how = self.pick(*ways)
        put(rebuilt(ways[how]()))
        return {"how": how, "place": place}

    def number_ways(self, value: float) -> Ways:
        pick, sign = self.pick, -1 if value < 0 else 1

        def fit(number: float) -> float:
            return int(number) if isinstance(value, int) else float(f"{number:.6g}")

        return {
            "step": lambda: fit(value + pick(-2, -1, 1, 2, 3, 10)),
            "scale": lambda: fit(value * pick(2, 0.5, 10, 0.1, 100, 1000, 0.001, 10**6)),
            "negated": lambda: -value,
            "edge": lambda: fit(sign * (pick(1, 1, 10 ** pick(1, 2, 3, 6, 9), *self.hints.numbers) + pick(-1, 0, 1))),
        }

    def text_ways(self, text: str, others: list[object], slots: list[Slot]) -> Ways:
        pick, hints = self.pick, self.hints
        tokens: list[str] = TOKEN.findall(text) or [""]
        other = pick(text, *(it for it in others if isinstance(it, str)))
        start, end = self.span(tokens)
        words = [at for at, token in enumerate(tokens) if token.isalnum()]
        at = pick(*words or [start])
        word, edge = tokens[at], pick(0, start, start, len(tokens))

        def put(first: int, last: int, piece: str) -> str:
            return "".join([*tokens[:first], piece, *tokens[last:]])

        def mark() -> str:
            return self.random.choice(MARKS + "".join(re.findall(r"[\W_]", text + other)))

        def piece() -> str:
            source = TOKEN.findall(other) or [""]
            return "".join(source[slice(*self.span(source))])

        def everywhere() -> str:
            swap = partial(TOKEN.sub, partial(lambda new, it: new if it[0] == word else it[0], self.like(word, other)))
            for slot in slots:
                if isinstance(slot.value, str):
                    slot.put(swap(slot.value))
            return swap(text)

        return {
            "word": lambda: put(at, at + 1, self.like(word, other)),
            "everywhere": everywhere,
            "extended": lambda: put(at + 1, at + 1, pick("", mark(), mark()) + pick(word, self.like(word, other))),
            "mark": lambda: put(edge, edge, mark()) if start in words else put(start, start + 1, mark()),
            "literal": lambda: put(edge, edge + pick(0, 0, 1), pick(*hints.texts or [mark()])),
            "cut": lambda: put(start, end, ""),
            "repeated": lambda: put(start, start, "".join(tokens[start:end])),
            "spliced": lambda: put(start, pick(start, end), piece()),
            "joined": lambda: text + mark() + other,
            "suffixed": lambda: put(at + 1, at + 1, pick(*re.findall(r"[^\w\s]\w+", other))),
            "sample": lambda: pick(*hints.samples or [""]),
        }

    def span(self, tokens: list[str]) -> tuple[int, int]:
        start = self.random.randrange(len(tokens))
        return start, start + self.pick(1, 1, 2, 2, 3, 4, 5)

    def like(self, word: str, source: str) -> str:
        """Another number for a number, and another word for a word."""
        pick = self.pick
        if word.isdecimal():
            number = int(word)
            near = [number + 1, number - 1, number + 10, f"{word}0", f"{word}5", f"1{word}", word[0], 0, 1, 2, 12]
            return str(pick(*near, pick(*self.hints.numbers or [0]))).replace("-", "")
        words = [token for token in TOKEN.findall(source) if token.isalnum()] or ["a"]
        near_words = [word[1:], word[:-1], word[:2], f"{word}s", word + word, word.swapcase()]
        return str(pick(pick(*words), pick(*words), *near_words))

    def list_ways(self, value: Sequence[object], others: list[object], is_arguments: bool) -> Ways:
        items, kind = list(value), tuple if isinstance(value, tuple) else list
        other = list(self.pick(value, *(it for it in others if isinstance(it, (list, tuple)))))
        at = self.random.randrange(len(items) or 1)
        if is_arguments:
            return {"borrowed": lambda: items + other[len(items) :], "shorter": lambda: items[: max(1, len(other))]}
        return {
            "shorter": lambda: kind(items[:at] + items[at + 1 :]),
            "repeated": lambda: kind(items + items[at : at + 1]),
            "joined": lambda: kind(items + other),
            "reversed": lambda: kind(items[::-1]),
        }

    def dict_ways(self, fields: dict[object, object], others: list[object], is_keywords: bool) -> Ways:
        pick = self.pick
        pairs = [pair for other in [fields, *others] if isinstance(other, dict) for pair in other.items()]
        key, value = pick(*fields.items() or [("a", 1)])
        ways: Ways = {
            "borrowed": lambda: dict([*fields.items(), pick(*pairs)]),
            "option": lambda: {pick(*self.hints.names): self.random.random() < 0.7, **fields},
            "shorter": lambda: {name: item for name, item in fields.items() if name != key},
        }
        if not is_keywords and key not in self.fields:
            ways["nested"] = lambda: {**fields, key: pick([value], {key: value})}
        return ways
