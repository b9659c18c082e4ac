"""The Python text in a T1 file: lists of values, and expressions for an experiment."""

from __future__ import annotations

import ast
import math
from typing import Any

from .command import Error

ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.USub)
SHIFTS = (ast.LShift, ast.RShift)
COMPARISONS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn)
IN_EXPRESSIONS = (
    *(ast.Expression, ast.Constant, ast.Name, ast.Load, ast.Call, ast.List, ast.Tuple, ast.IfExp),
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.And, ast.Or, ast.Not, ast.Compare, ast.Subscript),
    *(*ARITHMETIC, *SHIFTS, *COMPARISONS),
)
IN_VALUES = (*IN_EXPRESSIONS, ast.ListComp, ast.comprehension, ast.Store)
VALUE_FUNCTIONS = {each.__name__: each for each in (list, range, int, float, min, max, sorted, pow)}
FUNCTIONS = {"min", "max", "abs", "ceil", "floor", "sqrt", "log2"}
SIZE_NAMES = ("problem_size_x", "problem_size_y", "problem_size_z")


def parse(text: str, allowed: tuple[type, ...]) -> ast.Expression:
    """Without attributes, the text can reach only the names that it is given."""
    try:
        tree = ast.parse(text.replace("math.", "").strip(), mode="eval")
    except SyntaxError as error:
        raise Error(f"cannot read {text!r}: {error.msg}") from None
    for node in ast.walk(tree):
        if not isinstance(node, allowed):
            raise Error(f"cannot convert {text!r}, which has a Python {type(node).__name__}")
    return tree


def values_of(text: str) -> list[Any]:
    code = compile(parse(text, IN_VALUES), "Values", "eval")
    try:
        values = eval(code, {"__builtins__": VALUE_FUNCTIONS, "true": True, "false": False})
    except (ArithmeticError, LookupError, NameError, TypeError, ValueError) as error:
        raise Error(f"cannot evaluate {text!r}: {error}") from None
    values = list(values) if isinstance(values, (list, tuple, range)) else [values]
    if not values or any(isinstance(each, float) and not math.isfinite(each) for each in values):
        raise Error(f"{text!r} must give one or more finite values")
    return values


class Translator(ast.NodeTransformer):
    """Rewrites what ksweep's expressions lack. The rest of the two grammars is the same."""

    def __init__(self, parameters: dict[str, list[Any]]) -> None:
        self.parameters = parameters

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant(int(node.value)) if isinstance(node.value, bool) else node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        pairs: list[ast.expr] = []
        for left, operator, right in zip(
            [node.left, *node.comparators], node.ops, node.comparators
        ):
            right = ast.List(right.elts) if isinstance(right, ast.Tuple) else right
            is_negated = isinstance(operator, ast.NotIn)
            pair = ast.Compare(left, [ast.In() if is_negated else operator], [right])
            pairs.append(ast.UnaryOp(ast.Not(), pair) if is_negated else pair)
        return ast.BoolOp(ast.And(), pairs) if len(pairs) > 1 else pairs[0]

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        for index, name in enumerate(SIZE_NAMES):
            if ast.unparse(node) == f"ProblemSize[{index}]":
                return ast.Name(name)
        raise Error(f"cannot convert {ast.unparse(node)!r}")

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name, arguments = ast.unparse(node.func), ", ".join(map(ast.unparse, node.args))
        if name in ("min", "max") and arguments in self.parameters:  # of the parameter's values
            return ast.Constant((min if name == "min" else max)(self.parameters[arguments]))
        name = "floor" if name == "int" else name
        if name not in FUNCTIONS:
            raise Error(f"cannot convert a call of {name!r}")
        return ast.Call(ast.Name(name), [self.visit(each) for each in node.args], [])


def translate(text: Any, parameters: dict[str, list[Any]]) -> str:
    return ast.unparse(Translator(parameters).visit(parse(str(text), IN_EXPRESSIONS)))
