"""Reading `formulas`. Their names stay in the expressions that use them, and the compiler writes them out."""

from collections.abc import Iterable

from storyrunner.core.expression import Expr
from storyrunner.model.fields import TRUTHS
from storyrunner.model.story import HEALTH, NamedFormula
from storyrunner.model.text_reading import TextReader
from storyrunner.model.type_checking import TypeChecker, Use, check_expansion
from storyrunner.model.variables import report_twice
from storyrunner.support.graphs import components
from storyrunner.support.words import code, series
from storyrunner.syntax.expressions import is_name
from storyrunner.syntax.yaml.nodes import Node, Scalar


def read_formulas(reader: TextReader, entries: Iterable[tuple[str, tuple[Scalar, Node]]]) -> None:
    """Leaves the model's formulas with no cycle, each after those that it uses."""
    model, found = reader.model, dict[str, NamedFormula]()
    for name, (key, node) in entries:
        if not is_name(name) or name == HEALTH or name.lower() in TRUTHS:
            help = "Use letters, digits and `_`, as in `total_weight`, but no word of the language and no dice."
            reader.log.add("bad-value", key, f"{code(name)} cannot be the name of a formula.", help)
        elif first := found.get(name) or model.variables.get(name):
            report_twice(reader, name, key, first.place)
        elif formula := reader.formula(reader.scalar(node, "an expression"), None):
            reader.forget(formula)
            found[name] = NamedFormula(key, formula)
            if formula.expr.op == "unreadable":
                del found[name]
        if name not in found:
            reader.lost += key, node
    names = {name: {part.value for part in _names(each.formula.expr)} for name, each in found.items()}
    for part in components(found, lambda name: sorted(names[name] & found.keys())):
        named = found[name := part[0]]
        if len(part) > 1 or name in names[name]:
            _report_cycle(reader, {name: found[name] for name in sorted(part, key=lambda n: found[n].place.start)})
            continue
        named.terms, named.depth = check_expansion(reader.names, named.formula.expr, named.place)
        inner = (model.formulas[other].variables for other in names[name] if other in model.formulas)
        named.variables = frozenset(names[name]).union(*inner)
        model.formulas[name] = named


def check_formulas(reader: TextReader) -> None:
    """Give each formula its type, once every flag is known."""
    for named in reader.model.formulas.values():
        expr, _, node = named.formula
        assert isinstance(node, Scalar)
        TypeChecker(reader.names, Use(expr, node, None, "formula", None)).define(named)


def _names(expr: Expr) -> Iterable[Expr]:
    return (part for part in expr.walk() if part.op == "name")


def _report_cycle(reader: TextReader, cycle: dict[str, NamedFormula]) -> None:
    first, *others = cycle
    through = f", through {series([*map(code, others[:10])])}" if others else ""
    help = "A formula keeps no value. For one that builds on itself, use a variable under `vars`, and `add` to it."
    reader.log.add("bad-expression", cycle[first].place, f"The formula {code(first)} uses itself{through}.", help)
    reader.lost += (named.place for named in cycle.values())
