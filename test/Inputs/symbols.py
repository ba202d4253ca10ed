"""Judges what `--probe` says of sizes and integers, such as `sizes=s7,2*s7+1,s3*s9,?` and `sizes=...,64`."""

import re
from collections import Counter

# Each product of symbols with its factor. As an equation, it says that the sum is zero.
Polynomial = dict[tuple[str, ...], int]


def equation(claim: str, actual: str) -> Polynomial:
    result: Polynomial = Counter({(): -int(actual)})
    for sign, term in re.findall(r"([+-]?)([^+-]+)", claim):
        factors = term.split("*")
        scale = int(factors.pop(0)) if factors[0].isdigit() else 1
        assert all(re.fullmatch(r"s\d+", factor) for factor in factors), claim
        result[tuple(factors)] += -scale if sign == "-" else scale
    return result


def equations(claim: str, actual: str) -> list[Polynomial]:
    """What must hold if a list of numbers is as claimed."""
    claims, actuals = ([word for word in text.split(",") if word] for text in (claim, actual))
    if claims[:1] == ["..."]:
        claims, actuals = claims[1:], actuals[1 - len(claims) :]
    if len(claims) != len(actuals):
        return [{(): 1}]
    return [equation(one, value) for one, value in zip(claims, actuals) if one != "?"]


def unknowns(polynomial: Polynomial) -> set[str]:
    return {symbol for product, scale in polynomial.items() if scale for symbol in product}


def substitute(polynomial: Polynomial, symbol: str, value: int) -> Polynomial:
    result: Polynomial = Counter()
    for product, scale in polynomial.items():
        result[tuple(other for other in product if other != symbol)] += scale * value ** product.count(symbol)
    return result


def solvable(system: list[Polynomial]) -> bool:
    """Whether some integers fit. A symbol that no equation fixes is looked for among the small ones."""
    pending = [(unknowns(one), one) for one in system]
    if any(not symbols and one.get((), 0) for symbols, one in pending):
        return False
    pending = sorted((pair for pair in pending if pair[0]), key=lambda pair: len(pair[0]))
    while pending:
        # Equations that share no symbol are solved apart, or a failure would try every combination.
        group = [pending.pop(0)]
        for symbols, _ in group:
            group += [pair for pair in pending if pair[0] & symbols]
            pending = [pair for pair in pending if not pair[0] & symbols]
        symbol, first = min(group[0][0]), group[0][1]
        if {product for product, scale in first.items() if scale} <= {(), (symbol,)}:
            values = [-first.get((), 0) // first[(symbol,)]]
        else:
            limit = 8 + max(abs(one.get((), 0)) for _, one in group)
            values = sorted(range(-8, limit), key=abs)
        rest = ([substitute(one, symbol, n) if symbol in used else one for used, one in group] for n in values)
        if not any(map(solvable, rest)):
            return False
    return True
